import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { InMemoryMeter, JsonlStore, ScopedRetriever, ThriftMcpServer } from '../../src/index.js';
import { closeMcpClients, connectMcp } from '../support/mcp.js';
import { createSandbox, linkPackageInto, repositoryRoot, writeFiles } from '../support/sandbox.js';

/** A project that depends on this package. */
function dependent(files) {
  const sandbox = createSandbox(files);
  linkPackageInto(sandbox.project);
  return sandbox;
}

const DEMO = `import { JsonlStore, ScopedRetriever } from 'thrift-memory';
const store = new JsonlStore({ path: './demo.jsonl' });
for (const text of [
  'Money values are stored as whole cents, not as floats.',
  'Deploys happen only on green CI, and not on Friday evenings.',
  'Postgres is the system of record, and Redis is only a cache.',
]) store.add({ scope: 'org', text }, Date.now());
const result = new ScopedRetriever().recall(store, { agentId: 'dev', task: 'how should I store money values?', tokenBudget: 40 });
console.log(JSON.stringify(result.memories.map((memory) => memory.text)), result.savedTokens > 0);
`;

describe('the library', () => {
  afterEach(closeMcpClients);

  it('answers the money question with the money memory alone, and leaves the home folder alone', async () => {
    const sandbox = dependent({ 'demo.mjs': DEMO, 'AGENTS.md': 'Money values are shown in euros.' });
    const { stdout } = await sandbox.run([], { bin: 'demo.mjs' });
    expect(stdout).to.equal('["Money values are stored as whole cents, not as floats."] true\n');
    expect(fs.readdirSync(sandbox.home)).to.be.empty;
  });

  it('serves MCP over stdio', async () => {
    const server = `import * as thrift from 'thrift-memory';
      const parts = { store: new thrift.JsonlStore({ path: 'm.jsonl' }), retriever: new thrift.ScopedRetriever(), meter: new thrift.InMemoryMeter() };
      await new thrift.ThriftMcpServer({ ...parts, defaultTokenBudget: 2000 }).runStdio();`;
    const mcp = await connectMcp(dependent({ 'server.mjs': server }), { args: ['server.mjs'] });
    await mcp.json('remember', { text: 'Logs are kept for a week.' });
    expect((await mcp.json('recall', { task: 'logs' })).memories).to.have.length(1);
  });

  it('ships declarations that a strict project can check', () => {
    const wrong = '// @ts-expect-error\nstore.add({ scope: "team", text: "x" });';
    const sandbox = dependent({ 'demo.mts': DEMO.replace(/console.*/, wrong) });
    const tsc = path.join(repositoryRoot, 'node_modules', 'typescript', 'bin', 'tsc');
    const options = ['--noEmit', '--strict', '--module', 'nodenext', 'demo.mts'];
    const { status, stdout } = spawnSync(process.execPath, [tsc, ...options], {
      cwd: sandbox.project,
      encoding: 'utf8',
    });
    expect(stdout).to.equal('');
    expect(status).to.equal(0);
  });

  it('updates, lists and removes by exact id', () => {
    const store = new JsonlStore();
    const { id } = store.add({ scope: 'agent', agentId: 'qa', text: 'First.' }, 1);
    expect(store.update(id, { text: 'Second thoughts.' }, 2)).to.include({ createdAt: 1, updatedAt: 2, tokens: 3 });
    expect(store.list({ agentId: 'qa' })).to.have.length(1);
    expect(store.list({ scope: 'org' })).to.be.empty;
    expect(store.remove(id.slice(0, 8))).to.equal(false);
    expect(store.remove(id)).to.equal(true);
    expect(store.update(id, { pinned: true }, 3)).to.equal(undefined);
  });

  it('meters each recall under the budget that resolveBudget allows', () => {
    const meter = new InMemoryMeter();
    const server = new ThriftMcpServer({
      store: new JsonlStore(),
      meter,
      resolveBudget: (agentId, asked) => (agentId === 'scout' ? 0 : asked),
    });
    const { tokens } = server.remember({ scope: 'org', text: 'Backups run hourly.' }, 1);
    const { injectedTokens } = server.recall({ agentId: 'dev', task: 'backups' }, 10);
    expect(server.recall({ agentId: 'scout', task: 'backups' }, 20).memories).to.be.empty;
    expect(server.searchMemory({ agentId: 'scout' })).to.be.empty;
    expect(meter.rollupByAgent('dev')).to.include({ runs: 1, injectedTokens, baselineTokens: tokens });
    expect(meter.rollupFleet(15).map(({ agentId }) => agentId)).to.deep.equal(['scout']);
  });

  it('counts the same text that the command prints, and obeys the controls it is given', async () => {
    const sandbox = createSandbox({ 'AGENTS.md': '## Backups\n\nRestore drills are monthly.\n' });
    await sandbox.json(['remember', 'Backups run hourly.']);
    const store = new JsonlStore({ path: sandbox.storePath, projectRoot: sandbox.project });
    const retriever = new ScopedRetriever({ fileRoot: sandbox.project, controlPath: sandbox.controlPath });
    expect(retriever.recall(store, { task: 'backups' }).text)
      .to.equal((await sandbox.run(['recall', 'backups'])).stdout)
      .and.contain('hourly');
    writeFiles(sandbox.thriftHome, { 'control.json': '{"killSwitch":true}' });
    expect(retriever.recall(store, { task: 'backups' }).memories).to.be.empty;
  });
});
