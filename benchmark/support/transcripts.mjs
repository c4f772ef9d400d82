// Invented histories in the formats of Claude Code, Codex and Gemini CLI, with the records and the bulk of real ones.
import fs from 'node:fs';
import path from 'node:path';
import { seededRandom, syntheticMemories } from './memories.mjs';

const START = Date.UTC(2026, 10, 1, 9);
const PROJECTS = ['shop', 'billing', 'docs', 'mobile'];
const SKILLS = 30;
const COMMANDS = ['npm test', 'git diff', 'rg retry src', 'cargo build'];
const PROSE = syntheticMemories(3000)
  .map(({ text }) => text)
  .join('\n');
const standing = (from, length) => PROSE.slice(from, from + length);

/** One session's requests, with the counts of a provider that caches prefixes. */
function* requestsOf(random, session) {
  const upTo = (most) => Math.floor(random() * most);
  const text = (length) => standing(upTo(PROSE.length - length), length);
  let [at, tokens, cached] = [START + upTo(45) * 86_400_000 + upTo(8) * 3_600_000, 22_000, 0];
  for (let turn = 0, turns = 10 + upTo(200); turn < turns; turn++) {
    const prompt = turn % 12 === 0 ? text(80 + upTo(600)) : undefined;
    const isPaused = prompt && random() < 0.1;
    const isCompacted = tokens > 190_000;
    if (isCompacted) [tokens, cached] = [26_000, 0];
    at += isPaused ? 5_400_000 : 9000;
    tokens += Math.round((prompt?.length ?? 0) / 3.6);
    const [output, result] = [40 + upTo(700), text(Math.round(100 + random() ** 3 * 16_000))];
    const call = random() < 0.5 ? { file: `src/module-${upTo(80)}.ts` } : { command: COMMANDS[upTo(COMMANDS.length)] };
    const [id, timestamp, read] = [`${session}-${turn}`, new Date(at).toISOString(), isPaused ? 0 : cached];
    yield { id, timestamp, prompt, isCompacted, tokens, read, output, result, said: text(output), ...call };
    [cached, tokens] = [tokens, tokens + output + Math.round(result.length / 3.6)];
  }
}

function* claudeRecords(requests, { cwd, session, number }) {
  const model = number % 3 ? 'claude-opus-4-6' : 'claude-sonnet-4-6';
  let serial = 0;
  for (const { id, timestamp, prompt, isCompacted, tokens, read, output, result, said, file, command } of requests) {
    const record = (fields) => {
      const [parentUuid, uuid] = [`${session}-${serial}`, `${session}-${++serial}`];
      return {
        parentUuid,
        isSidechain: false,
        ...fields,
        uuid,
        timestamp,
        cwd,
        sessionId: session,
        version: '2.1.358',
      };
    };
    const attached = (attachment, content) =>
      record({ attachment, type: 'attachment', rendered: content && [{ content }] });
    const opens = serial === 0 || isCompacted;
    if (isCompacted) yield record({ type: 'system', subtype: 'compact_boundary' });
    if (opens) {
      const content = Array.from({ length: SKILLS }, (_, at) => `- skill-${at}: ${standing(at * 300, 300)}`).join('\n');
      yield attached({ type: 'skill_listing', content }, content);
      const rules = standing(10_000, 12_000);
      yield attached({ type: 'instructions', files: [{ path: path.join(cwd, 'CLAUDE.md'), content: rules }] }, rules);
    }
    if (prompt) yield record({ type: 'user', message: { role: 'user', content: prompt } });
    const usage = {
      input_tokens: 3,
      cache_creation_input_tokens: tokens - read - 3,
      cache_read_input_tokens: read,
      output_tokens: output,
      cache_creation: { ephemeral_1h_input_tokens: tokens - read - 3, ephemeral_5m_input_tokens: 0 },
    };
    const use = file
      ? { name: 'Read', input: { file_path: path.join(cwd, file) } }
      : { name: 'Bash', input: { command } };
    for (const block of [
      { type: 'text', text: said },
      { type: 'tool_use', id: `toolu_${id}`, ...use },
    ]) {
      const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [block], usage };
      yield record({ message, requestId: `req_${id}`, type: 'assistant' });
    }
    const content = [{ tool_use_id: `toolu_${id}`, type: 'tool_result', content: result }];
    yield record({ type: 'user', message: { role: 'user', content }, toolUseResult: { stdout: result } });
    if (!opens) continue;
    const tools = Array.from({ length: 11 }, (_, at) => {
      const schema = { name: `Tool${at}`, description: standing(30_000 + at * 2400, 2400) };
      return { ...schema, schema };
    });
    yield attached({ type: 'prompt_snapshot', systemPrompt: [standing(60_000, 7000)], tools });
  }
}

function* codexRecords(requests, { cwd, session }) {
  const total = { input_tokens: 0, cached_input_tokens: 0, output_tokens: 0, total_tokens: 0 };
  for (const { id, timestamp, prompt, isCompacted, tokens, read, output, result, file, command } of requests) {
    const record = (type, payload) => ({ timestamp, type, payload });
    const item = (payload) => record('response_item', payload);
    if (total.total_tokens === 0) yield record('session_meta', { id: session, cwd });
    if (isCompacted) yield record('compacted', { message: '' });
    if (prompt) yield record('turn_context', { cwd, model: 'gpt-5.4' });
    if (prompt) yield item({ type: 'message', role: 'user', content: [{ type: 'input_text', text: prompt }] });
    const cmd = command ?? `cat ${file}`;
    yield item({ type: 'function_call', call_id: id, name: 'exec_command', arguments: JSON.stringify({ cmd }) });
    yield item({ type: 'function_call_output', call_id: id, output: result });
    const last = {
      input_tokens: tokens,
      cached_input_tokens: read,
      output_tokens: output,
      total_tokens: tokens + output,
    };
    for (const name of Object.keys(total)) total[name] += last[name];
    yield record('event_msg', { type: 'token_count', info: { total_token_usage: total, last_token_usage: last } });
  }
}

function* geminiRecords(requests, { session }) {
  yield { sessionId: session, projectHash: session, startTime: new Date(START).toISOString(), kind: 'main' };
  for (const { id, timestamp, prompt, tokens, read, output, result, said, file, command } of requests) {
    if (prompt) yield { id: `user-${id}`, timestamp, type: 'user', content: [{ text: prompt }] };
    const counts = { input: tokens, output, cached: read, thoughts: 0, tool: 0, total: tokens + output };
    const message = { id, timestamp, type: 'gemini', content: said, tokens: counts, model: 'gemini-2.5-pro' };
    const use = file
      ? { name: 'read_file', args: { file_path: file } }
      : { name: 'run_shell_command', args: { command } };
    const content = [{ functionResponse: { id, response: { output: result } } }];
    yield* [message, { ...message, toolCalls: [{ id, ...use, result: content }] }];
    yield { id: `result-${id}`, timestamp, type: 'user', content };
  }
}

/** Eight sessions in ten are Claude Code's. Returns how many there are. */
export function writeHistory(home, bytes) {
  const random = seededRandom(1);
  const write = (file, text) => {
    fs.mkdirSync(path.dirname(path.join(home, file)), { recursive: true });
    fs.writeFileSync(path.join(home, file), text);
    return text.length;
  };
  for (const project of PROJECTS) {
    write(`${project}/CLAUDE.md`, fs.readFileSync(new URL('../../bin/dev/example/instructions.txt', import.meta.url)));
    for (let at = 0; at < SKILLS; at++)
      write(
        `${project}/.claude/skills/skill-${at}/SKILL.md`,
        `---\ndescription: ${JSON.stringify(standing(at * 300, 300))}\n---\n`,
      );
  }
  let number = 0;
  for (let written = 0; written < bytes; number++) {
    const project = PROJECTS[Math.floor(random() * PROJECTS.length)];
    const [cwd, session] = [path.join(home, project), `${String(number).padStart(8, '0')}-0000-4000-8000-000000000000`];
    write(`.gemini/tmp/${project}/.project_root`, cwd);
    const [recordsOf, file] = [
      [codexRecords, `.codex/sessions/2026/11/01/rollout-${session}.jsonl`],
      [geminiRecords, `.gemini/tmp/${project}/chats/session-${session.slice(0, 8)}.jsonl`],
    ][number % 10] ?? [claudeRecords, `.claude/projects/${cwd.replace(/[^A-Za-z0-9]/g, '-')}/${session}.jsonl`];
    const records = recordsOf(requestsOf(random, session), { cwd, session, number });
    written += write(file, Array.from(records, (record) => `${JSON.stringify(record)}\n`).join(''));
  }
  return number;
}
