import { expect } from 'chai';
import { sandboxWith, sessionIn } from '../hooks/session.js';
import { contextOf } from '../support/hooks.js';
import { writeFiles } from '../support/sandbox.js';
import { COMPACTION, reply } from './support.js';

const watchPrompt = async (session, args: string[] = []) =>
  contextOf(await session.call('context-watch', 'user-prompt-submit', {}, args)) ?? '';

const WINDOW = { context_window: { context_window_size: 200_000 } };
const afterTool = async (session, name = 'Bash') =>
  contextOf(await session.tool('PostToolUse', name, { command: 'ls', file_path: 'a.ts' }, WINDOW)) ?? '';

describe('context-watch at tool calls', () => {
  it('reminds once a step, whether a tool call or a prompt comes first, and again after a compaction', async () => {
    const session = sessionIn(sandboxWith([]));
    session.record(reply(40_000));
    expect(await afterTool(session)).to.equal('');
    session.record(reply(90_000));
    expect(await afterTool(session)).to.include('90,000 of 200,000');
    expect([await afterTool(session, 'Read'), await watchPrompt(session)]).to.deep.equal(['', '']);
    session.record(COMPACTION, reply(85_000));
    expect(await afterTool(session, 'Read')).to.include('85,000 of 200,000');
  });

  for (const name of ['Grep', 'Agent', 'mcp__crm__find']) {
    it(`reminds after ${name} too`, async () => {
      const session = sessionIn(sandboxWith([]));
      session.record(reply(90_000));
      expect(await afterTool(session, name)).to.include('90,000');
    });
  }

  it('reminds only one of several calls at once', async () => {
    const session = sessionIn(sandboxWith([]));
    session.record(reply(90_000));
    const replies = await Promise.all(['Read', 'Edit', 'Bash'].map((name) => afterTool(session, name)));
    expect(replies.filter(Boolean)).to.have.length(1);
  });

  it("follows the prompt hook's flags", async () => {
    const session = sessionIn(sandboxWith([]));
    await watchPrompt(session, ['--step-pct=10', '--min-step-tokens=0', '--state-path=~/steps']);
    session.record(reply(21_000));
    expect(await afterTool(session)).to.include('21,000');
    expect(await watchPrompt(session, ['--step-pct=10', '--min-step-tokens=0', '--state-path=~/steps'])).to.equal('');
  });

  it('says nothing to a sub-agent, before a call, or when it is switched off', async () => {
    const box = sandboxWith([]);
    const session = sessionIn(box);
    session.record(reply(90_000));
    const ls = (event, fields = {}) => session.tool(event, 'Bash', { command: 'ls' }, { ...WINDOW, ...fields });
    expect((await ls('PostToolUse', { agent_id: 'a1', agent_type: 'qa' })).stdout).to.equal('');
    expect((await ls('PreToolUse')).stdout).to.equal('');
    writeFiles(box.thriftHome, { 'control.json': '{"killSwitch":true}' });
    expect(await afterTool(session)).to.equal('');
  });
});

describe('the reminder', () => {
  it("lists this session's newest facts, and counts the rest", async () => {
    const facts = Array.from({ length: 60 }, (_, at) => ({ text: `Decision ${at} stands.`, tags: ['session:one'] }));
    const session = sessionIn(sandboxWith([...facts, { text: 'Elsewhere.', tags: ['session:two'] }]), { id: 'one' });
    session.record(reply(90_000));
    const reminder = await watchPrompt(session);
    const listed = reminder.match(/^- Decision/gm).length;
    expect(reminder)
      .to.include('- Decision 59 stands.')
      .and.include(`and ${60 - listed} earlier facts`);
    expect(reminder).to.not.match(/Elsewhere|search_memory/);
  });
});
