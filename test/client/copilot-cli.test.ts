import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { MIGRATION_RULE, sandboxWith, slimmedSandbox, TRIGGERED_HANDBOOK } from '../hooks/session.js';
import { readJsonLines, writeFiles } from '../support/sandbox.js';
import { newestText, occurrences, runCopilot } from './support/wire.mjs';

const FACT = 'Refunds are approved by the duty manager.';
const counts = ({ requests }, phrase) => requests.map((request) => occurrences(request, phrase));
const call = (name, input) => ({ tools: [{ name, input }] });
const slimmed = (facts = []) => slimmedSandbox(facts, { name: 'AGENTS.md', text: TRIGGERED_HANDBOOK });
const credits = (box) => readJsonLines(box.meterPath).filter(({ netItems }) => netItems?.slim);

async function wired(box) {
  await box.json(['init', '--client', 'copilot']);
  // It also builds the index, which a hook on a busy machine would leave for later.
  const { checks } = await box.json(['doctor']);
  expect(checks.find(({ name }) => name === 'Copilot CLI')).to.include({ status: 'ok' });
  return box;
}

describe('Copilot CLI', () => {
  it("gets a memory and a topic once, also beside Claude Code's hooks, and can recall", async () => {
    const box = await wired(await slimmed([FACT]));
    await box.json(['init', '--client', 'claude-code', '--process-hooks']);
    writeFiles(box.project, {
      '.claude/settings.json': fs.readFileSync(path.join(box.home, '.claude', 'settings.json')),
    });
    const script = [call('thrift-recall', { task: 'who approves refunds', tokenBudget: 200 })];
    const run = await runCopilot(box, { prompt: 'add a migration', script });
    expect([counts(run, FACT)[0], counts(run, MIGRATION_RULE)[0]]).to.deep.equal([1, 1]);
    expect(newestText(run.requests[1])).to.include(FACT);
    expect(credits(box).map(({ client }) => client)).to.deep.equal(['copilot-cli']);
  });

  it('keeps its memories through a resume, and gets them again after a compaction', async () => {
    const box = await wired(sandboxWith([FACT]));
    const resume = (prompt) => runCopilot(box, { prompt, args: ['--continue'] });
    await runCopilot(box);
    expect(counts(await resume('hello'), FACT)).to.deep.equal([1]);
    await resume('/compact');
    expect(counts(await resume('hello'), FACT)).to.deep.equal([1]);
  });

  it('earns the saving only in the sub-agents that get the file', async () => {
    const box = await wired(await slimmed([FACT]));
    const script = ['explore', 'general-purpose'].flatMap((type) => [
      call('task', { name: type, description: 'd', prompt: 'add a migration', agent_type: type, mode: 'sync' }),
      { text: 'Done.' },
    ]);
    const run = await runCopilot(box, { script });
    expect(counts(run, MIGRATION_RULE)).to.deep.equal([0, 1, 0, 1, 0]);
    expect(counts(run, FACT)).to.deep.equal([1, 1, 1, 1, 1]);
    expect(credits(box)).to.have.length(2);
  });

  for (const [tool, input] of [
    ['view', (db) => ({ path: path.join(db, '1.sql') })],
    ['create', (db) => ({ path: path.join(db, '2.sql'), file_text: 'x' })],
  ]) {
    it(`gets a topic that has a native copy once, at ${tool}`, async () => {
      const box = await wired(await slimmed());
      await box.json(['slim', 'AGENTS.md', '--native', 'copilot', '--apply']);
      writeFiles(box.project, { 'db/1.sql': 'x' });
      const script = [call(tool, input(path.join(box.project, 'db')))];
      expect(counts(await runCopilot(box, { script }), MIGRATION_RULE)).to.deep.equal([0, 1]);
    });
  }

  it('still runs commands when Thrift is gone', async () => {
    const box = await wired(sandboxWith([]));
    const file = path.join(box.home, '.copilot', 'hooks', 'thrift.json');
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replaceAll('thrift.cjs', 'gone.cjs'));
    await runCopilot(box, { script: [call('bash', { command: 'touch ran', description: 'd' })] });
    expect(fs.existsSync(path.join(box.project, 'ran'))).to.equal(true);
  });
});
