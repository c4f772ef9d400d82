import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { JsonlStore, ScopedRetriever, ThriftMcpServer } from '../../src/index.js';
import { isProjectOff } from '../../src/lib/accounting/controls.js';
import {
  DEPLOY_RULE,
  MIGRATION_RULE,
  sandboxWith,
  sessionIn,
  slimmedSandbox,
  TRIGGERED_HANDBOOK,
} from '../hooks/session.js';
import { hookNames, hookPayload } from '../support/hooks.js';
import { closeMcpClients, connectMcp } from '../support/mcp.js';
import { writeFiles } from '../support/sandbox.js';

describe('whether a project is off', () => {
  const offFor = (...projectsOff) => ({
    killSwitch: false,
    agentBudgets: new Map(),
    mutedAgents: new Set<string>(),
    projectsOff,
  });

  it('knows a repository by its id or its origin, at any path', () => {
    const controls = offFor({ id: 'a', origin: 'example.com/acme/shop', path: '/code/shop' });
    expect(isProjectOff(controls, { id: 'a', path: '/moved' })).to.equal(true);
    expect(isProjectOff(controls, { id: 'b', origin: 'example.com/acme/shop', path: '/clone' })).to.equal(true);
    expect(isProjectOff(controls, { id: 'b', path: '/code/blog' })).to.equal(false);
  });

  it('covers the subfolders of a plain folder, but no repository among them', () => {
    const controls = offFor({ path: '/notes' });
    expect(isProjectOff(controls, { path: '/notes/2026' })).to.equal(true);
    expect(isProjectOff(controls, { id: 'a', path: '/notes/tool' })).to.equal(false);
  });
});

describe('thrift off', () => {
  after(closeMcpClients);
  const FACT = 'Refund webhooks are signed with the rotating merchant key.';
  const withFact = () => sandboxWith([{ text: FACT, scope: 'org', project: undefined }], { 'src/a.ts': '' });

  it('silences every hook in the project, and in no other, until thrift on', async () => {
    const box = withFact();
    expect(await box.json(['off'], { cwd: path.join(box.project, 'src') })).to.deep.equal({
      project: box.project,
      off: true,
      changed: true,
    });
    for (const hook of hookNames) {
      const input = hookPayload('session-start.startup', { cwd: box.project });
      expect(await box.run([hook], { input }), hook).to.include({ code: 0, stdout: '', stderr: '' });
    }
    expect(await sessionIn(box).prompt('verify the refund webhooks')).to.equal('');
    expect(fs.existsSync(box.meterPath)).to.equal(false);

    writeFiles(box.root, { 'other/.git/HEAD': '' });
    expect(await sessionIn({ ...box, project: path.join(box.root, 'other') }).start()).to.include(FACT);
    await box.json(['on']);
    expect(await sessionIn(box).prompt('verify the refund webhooks')).to.include(FACT);
    expect((await box.json(['on'])).changed).to.equal(false);
  });

  it('binds every tool of a running server, which says why', async () => {
    const box = withFact();
    const mcp = await connectMcp(box);
    const log = fs.readFileSync(box.storePath, 'utf8');
    await box.json(['off']);
    for (const tool of ['recall', 'search_memory', 'remember', 'forget', 'memory_read', 'memory_append']) {
      expect((await mcp.call(tool, { text: 'New.' })).text, tool).to.include('Thrift is off for this project');
    }
    expect(fs.readFileSync(box.storePath, 'utf8')).to.equal(log);
    await box.json(['on']);
    expect((await mcp.json('recall')).memories).to.have.length(1);
  });

  it('stops topics and denials, from a process and from a running server', async () => {
    const box = await slimmedSandbox([FACT], { name: 'CLAUDE.md', text: TRIGGERED_HANDBOOK });
    const mcp = await connectMcp(box, { name: 'claude-code' });
    const served = async (hook, hook_event_name, fields) =>
      (await mcp.call('hook', { hook, hook_event_name, session_id: 's', cwd: box.project, ...fields })).text;
    const tool = (tool_name, input) => ({ tool_name, tool_input: JSON.stringify(input) });
    const session = sessionIn(box);
    const replies = async () => [
      await served('prompt-context', 'UserPromptSubmit', { prompt: 'verify the refund webhooks' }),
      await served('tool-context', 'PostToolUse', tool('Edit', { file_path: 'db/1.sql' })),
      await served('tool-context', 'PreToolUse', tool('Bash', { command: 'touch deployed' })),
      (await session.tool('PreToolUse', 'Bash', { command: 'touch deployed' })).stdout,
    ];
    await box.json(['off']);
    expect(await replies()).to.deep.equal(['', '', '', '']);
    await box.json(['on']);
    const [prompted, edited, ...denials] = await replies();
    expect(prompted).to.include(FACT);
    expect(edited).to.include(MIGRATION_RULE);
    for (const denial of denials) expect(denial).to.include('"deny"').and.include(DEPLOY_RULE);
  });

  it('shows in doctor and the panel, leaves typed commands working, and binds the library', async () => {
    const box = withFact();
    await box.json(['off']);
    expect((await box.run(['doctor'])).stdout).to.include('Thrift is off for this project');
    expect((await box.json(['panel', 'summary'])).projectsOff).to.deep.equal([box.project]);
    expect((await box.run(['panel', 'summary'])).stdout).to.include('Thrift is off for project.');
    const typed = await box.run(['recall']);
    expect(typed.stdout).to.include(FACT);
    expect(typed.stderr).to.include('Thrift is off');

    const store = new JsonlStore({ path: box.storePath, projectRoot: box.project });
    const server = new ThriftMcpServer({ store, retriever: new ScopedRetriever({ controlPath: box.controlPath }) });
    expect(server.recall({})).to.deep.include({ memories: [] });
    expect(() => server.remember({ text: 'New.' })).to.throw(/is off/);
  });
});
