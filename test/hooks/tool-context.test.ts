import { expect } from 'chai';
import { activityAfterCommand, activityAfterRead } from '../../src/lib/session/activities.js';
import { writeFiles } from '../support/sandbox.js';
import { sandboxWith, sessionIn, slimmedSandbox } from './session.js';

const COMMIT_RULE = 'A commit subject starts with the ticket number.';
const TASK = { description: 'd', prompt: 'Check the coupon pipeline and its coupon settings', subagent_type: 'qa' };

describe('tool-context', () => {
  it('sends commit rules at the first git status or git diff, even when both run at once', async () => {
    const session = sessionIn(await slimmedSandbox());
    await session.start();
    expect(await session.command('git log')).to.equal('');
    const texts = await Promise.all([session.command('git status'), session.command('git diff --staged')]);
    expect(texts.filter(Boolean)).to.have.length(1);
    expect(texts.join('')).to.include(COMMIT_RULE);
  });

  it('recognises git as a command, not as a word', () => {
    const nameOf = (command) => activityAfterCommand(command, new Set())?.change.activities[0];
    expect(
      ['cd x && git -C "a b" --no-pager diff', 'git push', 'echo git status', 'git stash'].map(nameOf),
    ).to.deep.equal(['commit', 'pull-request', undefined, undefined]);
  });

  it("sends a folder's rules at the first read there", async () => {
    const session = sessionIn(await slimmedSandbox());
    expect(await session.read('src/users/list.ts')).to.equal('');
    expect(await session.read('src/payments/card/charge.ts')).to.include('whole cents');
    expect(await session.read('src/payments/refund.ts')).to.equal('');
  });

  it('takes a rule for a folder only if it names that folder', () => {
    const { accepts } = activityAfterRead('src/pay/a.ts', new Set(['src']));
    const isTaken = (text) => accepts({ text });
    expect(
      ['In src/pay, use cents.', 'See `pay/`.', 'For src/pay/**/*.ts', 'Under ./src/pay/.'].filter(isTaken),
    ).to.have.length(4);
    expect(
      ['We pay monthly.', 'src/payroll/', 'src/pay/old/b.ts', 'docs/pay/', 'src/pay.ts'].filter(isTaken),
    ).to.deep.equal([]);
    expect(accepts({ text: 'Use cents.', heading: { text: '## Pay module' } })).to.equal(true);
  });

  it("adds to a sub-agent's task what it will not get at its start, and decides no permission", async () => {
    const box = await slimmedSandbox(['The coupon pipeline settings are cached.']);
    const session = sessionIn(box);
    await session.prompt(TASK.prompt);
    const { hookSpecificOutput } = JSON.parse((await session.tool('PreToolUse', 'Agent', TASK)).stdout);
    expect(hookSpecificOutput).to.have.all.keys('hookEventName', 'updatedInput');
    const { prompt, ...rest } = hookSpecificOutput.updatedInput;
    expect({ ...rest, prompt: prompt.split('\n\n')[0] }).to.deep.equal(TASK);
    expect(prompt).to.include('table coupon_').and.not.include('are cached');
    expect(await session.startAgent('qa')).to.include('are cached');
  });

  it('does not push a topic that the agent has opened', async () => {
    const box = await slimmedSandbox();
    const [commits, money] = [box.topicWith(COMMIT_RULE), box.topicWith('whole cents')];
    const session = sessionIn(box);
    await session.read(commits.path, commits.text);
    await session.command(`cat ${money.path}`, money.text);
    expect([await session.command('git status'), await session.read('src/payments/a.ts')]).to.deep.equal(['', '']);
  });

  it("tells Thrift's server who is calling, and no other server", async () => {
    const session = sessionIn(sandboxWith([]));
    const agent = { agent_id: 'a1', agent_type: 'qa' };
    const { stdout } = await session.tool(
      'PreToolUse',
      'mcp__plugin_thrift-memory_thrift__recall',
      { task: 'x' },
      agent,
    );
    const thriftCaller = { sessionId: session.id, subAgentId: 'a1', agentId: 'qa' };
    expect(JSON.parse(stdout)).to.deep.equal({
      hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput: { task: 'x', thriftCaller } },
    });
    expect((await session.tool('PreToolUse', 'mcp__spendthrift__recall', {})).stdout).to.equal('');
  });

  it('adds nothing under the kill switch, or to a call of an unexpected shape', async () => {
    const box = await slimmedSandbox();
    const session = sessionIn(box);
    for (const name of ['Read', 'Bash', 'ToolSearch']) {
      expect(await session.tool('PostToolUse', name, { file_path: 1 }, { tool_response: null })).to.include({
        stdout: '',
        stderr: '',
      });
    }
    writeFiles(box.thriftHome, { 'control.json': '{"killSwitch":true}' });
    expect(await session.command('git status')).to.equal('');
    expect((await session.tool('PreToolUse', 'Agent', TASK)).stdout).to.equal('');
  });
});
