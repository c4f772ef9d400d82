import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { put } from '../client/support/furnished.mjs';
import { contextOf, hookPayload } from '../support/hooks.js';
import { createSandbox } from '../support/sandbox.js';
import { Session } from './sessions.js';

const HOUR_MS = 3_600_000;
const ATTENDED = { CLAUDE_CODE_ENTRYPOINT: 'cli', CLAUDE_PID: '11' };

async function tunedBox() {
  const box = createSandbox();
  await box.json(['tune', '--apply', '--yes', '--only=pause']);
  return box;
}

/** A conversation whose last reply came `awayMs` ago. */
function leftOpen(box, { id = 'one', tokens = 190_000, awayMs = 3 * HOUR_MS, last = (it) => it } = {}) {
  const talk = Object.assign(new Session(box), { at: Date.now() - awayMs }).typed(`Rule of ${id}.`);
  talk.tokens = tokens;
  const file = last(talk.reply(100, [{ type: 'text', text: 'Done.' }])).save(id);
  const fields = { session_id: id, transcript_path: file, cwd: box.project };
  const hook = async (name, fixture, more, env) => {
    const { stdout, stderr } = await box.run([name], { input: hookPayload(fixture, { ...fields, ...more }), env });
    expect(stderr).to.equal('');
    return stdout;
  };
  return {
    talk,
    send: async (more = {}, env = ATTENDED) =>
      JSON.parse((await hook('prompt-context', 'user-prompt-submit', more, env)) || '{}').reason,
    clear: async (env = ATTENDED) =>
      contextOf({ stdout: await hook('session-context', 'session-start.clear', { session_id: `${id}-next` }, env) }) ??
      '',
    watch: async () => contextOf({ stdout: await hook('context-watch', 'user-prompt-submit', {}, ATTENDED) }) ?? '',
    resume: async () => JSON.parse((await hook('session-context', 'session-start.resume', {}, ATTENDED)) || '{}'),
  };
}

describe('the hold', () => {
  it('stops the first prompt of an expensive return, once, and a later /clear forgets', async () => {
    const { send, clear } = leftOpen(await tunedBox());
    expect(await send()).to.match(
      /^Away 3 hours: this would resend 190,000 tokens, about \$0\.95\.\nType \/clear .* \d+-token handoff, or just send/,
    );
    expect(await send()).to.equal(undefined);
    expect(await clear()).to.not.include('Rule of one.');
  });

  it("gives each client's /clear the handoff of its own conversation", async () => {
    const box = await tunedBox();
    const [one, two] = ['one', 'two'].map((id) => leftOpen(box, { id }));
    const other = { ...ATTENDED, CLAUDE_PID: '22' };
    await one.send();
    await two.send({}, other);
    expect(await one.clear({ ...ATTENDED, CLAUDE_PID: '33' })).to.not.include('Rule of');
    expect((await one.clear()).match(/Rule of \w+/g)).to.deep.equal(['Rule of one']);
    expect((await two.clear(other)).match(/Rule of \w+/g)).to.deep.equal(['Rule of two']);
  });

  it('catches a /clear that was typed onto the end of the prompt, once', async () => {
    const { send } = leftOpen(await tunedBox());
    await send({ prompt: 'Go on.' });
    expect(await send({ prompt: 'Go on./clear' })).to.include('Nothing was sent');
    expect(await send({ prompt: 'Go on./clear' })).to.equal(undefined);
  });

  it('keeps a reminder that falls due on a held prompt until one reaches the model', async () => {
    const { send, watch, talk } = leftOpen(await tunedBox(), { tokens: 250_000 });
    expect(await Promise.all([send().then(Boolean), watch()])).to.deep.equal([true, '']);
    Object.assign(talk, { at: Date.now() }).typed().reply().save('one');
    expect(await watch()).to.include('call remember');
    expect(await leftOpen(createSandbox(), { tokens: 250_000 }).watch()).to.include('call remember');
  });

  const calling = (name) => (it) => it.reply(100, [{ type: 'tool_use', id: 'call', name, input: {} }]);
  const LET_THROUGH = {
    'a small context': { tokens: 90_000 },
    'a cache that may be warm': { awayMs: 0.5 * HOUR_MS },
    'a headless run': { env: { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' } },
    'a client that does not say what it is': { env: {} },
    'a sub-agent': { fields: { agent_id: 'a1' } },
    'a notification': { fields: { prompt: '<task-notification>\n</task-notification>' } },
    'a queued prompt': { last: (it) => it.record({ type: 'queue-operation', operation: 'enqueue' }) },
    'a turn that is still running': { last: calling('Bash') },
    'a conversation with a schedule': { last: (it) => calling('CronCreate')(it).reply() },
    'a client that has compacted by itself': { last: (it) => it.autoCompact() },
    'a transcript that is gone': { fields: { transcript_path: 'gone.jsonl' } },
    'a /clear that would get no handoff': { env: { ...ATTENDED, THRIFT_DISABLED_HOOKS: 'session-context' } },
  };
  for (const [what, { env, fields, ...conversation }] of Object.entries(LET_THROUGH)) {
    it(`lets through ${what}`, async () => {
      expect(await leftOpen(await tunedBox(), conversation).send(fields, env)).to.equal(undefined);
    });
  }

  it('ends with --undo, and obeys the kill switch and off', async () => {
    for (const command of [['tune', '--undo'], ['panel', 'kill', 'on'], ['off']]) {
      const box = await tunedBox();
      await box.json(command);
      expect(await leftOpen(box).send(), command.join(' ')).to.equal(undefined);
    }
  });

  it('is only a notice on a resume until it is applied', async () => {
    const { send, resume } = leftOpen(createSandbox());
    const { systemMessage, hookSpecificOutput } = await resume();
    expect(systemMessage).to.include('would resend 190,000 tokens, about $0.95');
    expect(JSON.stringify(hookSpecificOutput ?? '')).to.not.include('resend');
    expect(await send()).to.equal(undefined);
  });

  it('counts, afterwards, what the fresh start saved', async () => {
    const box = createSandbox();
    await box.json(['tune', '--apply', '--yes', '--only=pause']);
    const { send, clear } = leftOpen(box);
    await send();
    const handoff = await clear();
    const next = Object.assign(new Session(box), { at: Date.now() + 1000 });
    const attachment = { type: 'hook_additional_context', hookEvent: 'SessionStart', content: [handoff] };
    next.attach(attachment, handoff).typed().work(10).save('one-next');
    const [{ savedUsd }] = (await box.json(['tune'])).checks;
    // 180,000 tokens that were not written once at $5 a million, and not read nine times at $0.20.
    expect(savedUsd.low).to.be.closeTo(0.9 + 9 * 0.036, 0.05);
  });
});

describe('the hold in Codex', () => {
  async function reasonFor({ typedAgoMs = 1000, end = 'task_complete' }) {
    const box = createSandbox();
    await box.json(['tune', '--apply', '--yes', '--only=pause', '--client=codex']);
    const timestamp = new Date(Date.now() - HOUR_MS).toISOString();
    const event = (payload) => `${JSON.stringify({ timestamp, type: 'event_msg', payload })}\n`;
    const transcript = path.join(box.root, 'rollout.jsonl');
    const events = [
      { type: 'item_completed', item: { type: 'UserMessage', content: [{ type: 'text', text: 'A rule.' }] } },
      { type: 'token_count', info: { last_token_usage: { input_tokens: 150_000 } } },
      { type: end },
    ];
    fs.writeFileSync(transcript, events.map(event).join(''));
    put(box, {
      '~/.codex/history.jsonl': `${JSON.stringify({ session_id: 'one', ts: Math.floor((Date.now() - typedAgoMs) / 1000) })}\n`,
    });
    const fields = { session_id: 'one', transcript_path: transcript, cwd: box.project, model: 'gpt-5.4' };
    const { stdout } = await box.run(['prompt-context', '--client=codex'], {
      input: hookPayload('user-prompt-submit', fields),
    });
    return JSON.parse(stdout || '{}').reason;
  }

  it('stops only a prompt that was just typed after a finished turn', async () => {
    expect(await reasonFor({})).to.include('150,000 tokens, about $0.38');
    expect(await reasonFor({ typedAgoMs: HOUR_MS })).to.equal(undefined);
    expect(await reasonFor({ end: 'item_completed' })).to.equal(undefined);
  });
});
