import path from 'node:path';
import { expect } from 'chai';
import { sandboxWith, slimmedSandbox } from '../hooks/session.js';
import { createSandbox, readJsonLines, writeFiles } from '../support/sandbox.js';
import { newestText, occurrences, pluginFolder, runClaude } from './support/wire.mjs';

const SERVER = 'mcp__plugin_thrift-memory_thrift';
const PLUGIN = ['--plugin-dir', pluginFolder];
const args = [...PLUGIN, '--allowedTools', SERVER];
const FACT = 'Refund webhooks are signed with the rotating merchant key.';
const PROMPT = 'How are refund webhooks signed?';
/** Enough newer memories to crowd the fact out of the opening slice. */
const NEWER = Array.from(
  { length: 400 },
  (_, at) => `Warehouse ${at} ships on weekdays and is counted every ${at} weeks.`,
);

const counts = (requests, phrase = FACT) => requests.map((request) => occurrences(request, phrase));
const mcp = (tool, input) => [{ name: `${SERVER}__${tool}`, input }];
const agent = (prompt) => [
  { name: 'Agent', input: { description: 'd', prompt, subagent_type: 'general-purpose', run_in_background: false } },
];

describe('memory in Claude Code', () => {
  it('a fact saved over MCP is in the next session once, returns after /compact and reaches a sub-agent', async () => {
    const box = createSandbox();
    await runClaude(box, { args, script: [{ tools: mcp('remember', { text: FACT }) }] });
    const prompts = [...Array(5).fill(PROMPT), '/compact', PROMPT, 'delegate'];
    const { requests } = await runClaude(box, { args, prompts, script: [{ when: 'delegate', tools: agent(PROMPT) }] });
    expect(counts(requests)).to.deep.equal(Array(10).fill(1));
    expect(occurrences(requests[6], 'The work so far.')).to.equal(1);
    expect(occurrences(requests[8], 'delegate\n')).to.equal(0);
    expect(newestText(requests[8])).to.include('SubagentStart hook');
  });

  it('an older fact comes with the prompt that needs it, once in each context', async () => {
    const prompts = ['hello', PROMPT, PROMPT, '/clear', 'hello', PROMPT];
    const { requests } = await runClaude(sandboxWith([FACT, ...NEWER]), { args, prompts });
    expect(counts(requests)).to.deep.equal([0, 1, 1, 0, 1]);
  });

  it('a resume and a fork add no second copy, although the store has changed', async () => {
    const box = sandboxWith([FACT, ...NEWER]);
    await runClaude(box, { args, prompts: [PROMPT] });
    await box.json(['remember', 'Parcels are weighed twice.']);
    for (const how of [['--continue'], ['--continue', '--fork-session']]) {
      const { requests } = await runClaude(box, { args: [...args, ...how], prompts: [PROMPT, PROMPT] });
      expect([...counts(requests), ...counts(requests, NEWER.at(-1))], how.join(' ')).to.deep.equal([1, 1, 1, 1]);
    }
  });

  it('a prompt that sets off a compaction keeps its slice, which is not pushed again', async () => {
    const script = [{ when: 'fill up', usage: { input_tokens: 370_000 } }];
    const prompts = ['hello', 'fill up', PROMPT, PROMPT];
    const { requests } = await runClaude(sandboxWith([FACT, ...NEWER]), { args, prompts, script });
    expect(counts(requests.slice(-2), 'The work so far.')).to.deep.equal([1, 1]);
    expect(counts(requests.slice(-2))).to.deep.equal([1, 1]);
  });

  it('what an MCP recall returned is not pushed, also after /clear has changed the session id', async () => {
    const box = sandboxWith([FACT, ...NEWER]);
    const script = [{ when: 'look it up', tools: mcp('recall', { task: PROMPT }) }];
    const { requests, sessionId } = await runClaude(box, {
      args,
      prompts: ['hello', '/clear', 'look it up', PROMPT],
      script,
    });
    expect(counts(requests)).to.deep.equal([0, 0, 1, 1]);
    expect(readJsonLines(box.meterPath).find(({ via }) => via === 'mcp').contextId).to.equal(sessionId);
  });

  it('an MCP call gets its session and agent from the tool hook, but no permission', async () => {
    const box = createSandbox();
    const script = [
      { when: 'delegate', tools: [...mcp('remember', { text: 'Ours.', scope: 'session' }), ...agent('take a note')] },
      { when: 'take a note', tools: mcp('remember', { text: 'Mine.', scope: 'agent' }) },
    ];
    await runClaude(box, { args: PLUGIN, prompts: ['delegate'], script });
    expect(readJsonLines(box.storePath)).to.deep.equal([]);
    const { sessionId } = await runClaude(box, { args, prompts: ['delegate'], script });
    const owners = readJsonLines(box.storePath).map(({ record }) => record.sessionId ?? record.agentId);
    expect(owners).to.have.members([sessionId, 'general-purpose']);
  });
});

describe('topics in Claude Code', () => {
  const RULE = 'A commit subject starts with the ticket number.';

  it("reach a sub-agent with its task, and not the parent's context", async () => {
    const task = 'Write the commit subject, with the ticket number';
    const script = [
      { when: 'delegate', tools: agent(task) },
      { when: task, tools: [{ name: 'Bash', input: { command: 'sleep 1' } }] },
      {
        when: (request) => occurrences(request, 'sleep 1') > 0,
        tools: [{ name: 'Bash', input: { command: 'git status' } }],
      },
    ];
    const { requests } = await runClaude(await slimmedSandbox(), { args, prompts: ['delegate'], script });
    expect(newestText(requests[3])).to.include('No commits yet');
    expect(counts(requests, RULE)).to.deep.equal([0, 1, 1, 1, 0]);
  });

  it("arrive ahead of the activity: commit rules at git status, a folder's rules at the first read", async () => {
    const box = await slimmedSandbox();
    writeFiles(box.project, { 'src/payments/a.ts': 'a', 'src/payments/b.ts': 'b' });
    const read = (name) => ({ name: 'Read', input: { file_path: path.join(box.project, 'src', 'payments', name) } });
    const bash = (command) => ({ name: 'Bash', input: { command } });
    const script = [[read('a.ts'), read('b.ts')], [bash('ls && git status')], [bash('git diff')]].map((tools) => ({
      tools,
    }));
    const { requests } = await runClaude(box, { args, script });
    expect(counts(requests, 'whole cents')).to.deep.equal([0, 1, 1, 1]);
    expect(counts(requests, RULE)).to.deep.equal([0, 0, 1, 1]);
  });
});
