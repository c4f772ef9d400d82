// Invented conversations, written as each client records them.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { contextOf } from '../support/hooks.js';

function appender(file) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  return (record) => fs.appendFileSync(file, `${JSON.stringify(record)}\n`);
}

let clock = Date.now() - 600_000;
const tick = () => new Date(++clock).toISOString();

export function claudeTalk(box, { id = randomUUID(), agentId = undefined } = {}) {
  const folder = path.join(box.home, '.claude', 'projects', box.project.replace(/[^a-zA-Z0-9]/g, '-'));
  const session = path.join(folder, `${id}.jsonl`);
  const file = agentId ? path.join(folder, id, 'subagents', `agent-${agentId}.jsonl`) : session;
  const append = appender(file);
  const talk = {
    id,
    file,
    session,
    leaf: null,
    append,
    add(type, fields) {
      const common = { cwd: box.project, sessionId: id, gitBranch: 'fares', timestamp: tick() };
      const uuid = randomUUID();
      append({ parentUuid: talk.leaf, isSidechain: !!agentId, type, ...fields, uuid, ...common });
      talk.leaf = uuid;
      return talk;
    },
    user: (content, fields = {}) => talk.add('user', { message: { role: 'user', content }, ...fields }),
    type: (text) => talk.user(text, { origin: { kind: 'human' }, promptSource: 'typed' }),
    say: (content, stop_reason) =>
      talk.add('assistant', { message: { id: randomUUID(), role: 'assistant', content, stop_reason } }),
    reply: (text) => talk.say([{ type: 'text', text }], 'end_turn'),
    call(name, input, content = 'ok', fields = {}, is_error = false) {
      const callId = randomUUID();
      talk.say([{ type: 'tool_use', id: callId, name, input }], 'tool_use');
      return talk.user([{ tool_use_id: callId, type: 'tool_result', content, is_error }], fields);
    },
    hookSaid: (text) =>
      talk.add('attachment', {
        attachment: { type: 'hook_additional_context', content: [text], hookEvent: 'SessionStart' },
      }),
    compact() {
      const logicalParentUuid = talk.leaf;
      talk.leaf = null;
      talk.add('system', { subtype: 'compact_boundary', logicalParentUuid });
      return talk.user('Summary: some work was done.', { isCompactSummary: true });
    },
  };
  return talk;
}

export function codexTalk(box, { id = randomUUID(), name = id, meta = {} } = {}) {
  const file = path.join(
    box.home,
    '.codex',
    'sessions',
    '2026',
    '12',
    '29',
    `rollout-2026-12-29T05-00-00-${name}.jsonl`,
  );
  const append = appender(file);
  const message = (role, text) => ({ type: 'message', role, content: [{ type: 'input_text', text }] });
  const talk = {
    id,
    file,
    session: file,
    add(type, payload) {
      append({ timestamp: tick(), type, payload });
      return talk;
    },
    type: (text) =>
      talk.add('response_item', message('user', text)).add('event_msg', { type: 'user_message', message: text }),
    reply: (text) => talk.add('response_item', message('assistant', text)),
    compact: (kept) => talk.add('compacted', { replacement_history: kept.map((text) => message('user', text)) }),
  };
  return talk.add('session_meta', { id, cwd: box.project, git: { branch: 'fares' }, ...meta });
}

export function geminiTalk(box, { id = randomUUID() } = {}) {
  const folder = path.join(box.home, '.gemini', 'tmp', 'project');
  const file = path.join(folder, 'chats', `session-2026-12-29T05-00-${id.slice(0, 8)}.jsonl`);
  const append = appender(file);
  fs.writeFileSync(path.join(folder, '.project_root'), box.project);
  append({ sessionId: id, kind: 'main' });
  const talk = {
    id,
    file,
    session: file,
    append,
    ids: [],
    add(type, fields) {
      talk.ids.push(randomUUID());
      append({ id: talk.ids.at(-1), timestamp: tick(), type, ...fields });
      return talk;
    },
    type: (text, hook = 'A rule.') =>
      talk.add('user', {
        content: [{ text }, { text: `<hook_context>${hook.replaceAll('<', '&lt;')}</hook_context>` }],
        displayContent: [{ text }],
      }),
    reply: (content, input = 10) => talk.add('gemini', { content, tokens: { input }, model: 'gemini-2.5-pro' }),
    compact(kept) {
      const removeIds = talk.ids.splice(0);
      talk.add('user', { content: [{ text: '<state_snapshot>Work.</state_snapshot>' }] });
      talk.add('gemini', { content: [{ text: 'Got it.' }] });
      for (const text of kept)
        talk.add('user', { content: [{ text }] }).add('gemini', { content: [{ text: 'A copy.' }] });
      append({ $patch: { removeIds } });
      return talk;
    },
  };
  return talk;
}

/** Runs a hook of a conversation. `text` is what the model gets, and `notice` what the user sees. */
export async function fire(box, talk, command, fields, { args = [], env = {} } = {}) {
  const payload = { session_id: talk.id, transcript_path: talk.session, cwd: box.project, ...fields };
  const result = await box.run([command, ...args], { input: JSON.stringify(payload), env });
  const notice = result.stdout ? JSON.parse(result.stdout).systemMessage : undefined;
  return { ...result, text: contextOf(result) ?? '', notice };
}

export const start = (box, talk, source, options = {}, fields = {}) =>
  fire(box, talk, 'session-context', { hook_event_name: 'SessionStart', source, ...fields }, options);

export const typedIn = (text) => [...text.matchAll(/<typed[^>]*>(.*?)<\/typed>/gs)].map(([, words]) => words);

/** Distinct words, so that neither a tokenizer nor a client takes it for a loop. */
export const prose = (words, seed = 1) =>
  Array.from({ length: words }, (_, at) => ['the', 'fare', 'of', 'zone', (at * 7919 * seed) % 997][at % 5]).join(' ');
