// The save, compact and reload cycle: `npm run build && node benchmark/context-watch.mjs`.
//
// A simulation. Six sessions of two contexts each grow to 190,000 tokens of a 200,000 window, and settle one made-up
// decision a turn. The real hooks and MCP server run; a scripted agent does what each reminder asks. At every start
// and compaction, what session-context prints is compared with reloading all that has been saved, as a growing
// MEMORY.md would be; the baseline is not charged for writing that file. Every text is counted once, here, by
// gpt-tokenizer. It does not show that a model obeys the reminder. With --one-turn, each context fills in a single
// turn of tool calls.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { bareEnvironment, scratchFolder, thriftBin } from './support/scratch.mjs';

const isOneTurn = process.argv.includes('--one-turn');
const SESSIONS = 6;
const CONTEXTS_A_SESSION = 2;
const TURN_TOKENS = Array.from({ length: 18 }, (_, turn) => 20_000 + turn * 10_000);

const SERVICES = ['billing', 'search', 'checkout', 'inventory', 'shipping', 'accounts', 'reviews', 'pricing', 'email'];
const PARTS = ['importer', 'scheduler', 'public API', 'admin page', 'webhook handler', 'report job'];
const RULINGS = [
  'retries three times with a doubling delay, because its upstream drops connections under load',
  'writes through the outbox table, so that a crash cannot lose an event',
  'keeps its timestamps in UTC and converts only for display, after the daylight saving incident',
  'pages by cursor rather than offset, since offsets skipped rows during concurrent inserts',
];

function* decisions() {
  for (const ruling of RULINGS)
    for (const part of PARTS) for (const service of SERVICES) yield `The ${service} ${part} ${ruling}.`;
}

const env = bareEnvironment(scratchFolder());
const cwd = scratchFolder();
const agent = new Client({ name: 'scripted-agent', version: '1' });
await agent.connect(new StdioClientTransport({ command: process.execPath, args: [thriftBin, 'mcp'], cwd, env }));

const upcoming = decisions();
const saved = [];
const total = { reloads: 0, baseline: 0, injected: 0, reminders: 0, reminderTokens: 0, saveTokens: 0 };
const facts = { decided: 0, saved: 0, returned: 0 };

function hook(name, session, fields) {
  const input = JSON.stringify({ session_id: session.id, transcript_path: session.transcript, cwd, ...fields });
  const stdout = execFileSync(process.execPath, [thriftBin, name], { input, cwd, env, encoding: 'utf8' });
  return (stdout && JSON.parse(stdout).hookSpecificOutput?.additionalContext) || '';
}

async function callTool(name, args) {
  const { content, isError } = await agent.callTool({ name, arguments: args });
  if (isError) throw new Error(content[0].text);
  total.saveTokens += countTokens([name, JSON.stringify(args), ...content.map(({ text }) => text)].join('\n'));
  return JSON.parse(content[0].text);
}

async function obey(reminder, decided) {
  total.reminders += 1;
  total.reminderTokens += countTokens(reminder);
  const tags = reminder.match(/session:[\w-]+/);
  // The agent goes by the reminder alone: what it does not list, it sends again.
  const listed = [...reminder.matchAll(/^- (.*?)…?$/gm)].map(([, start]) => start);
  const texts = decided.filter((decision) => !listed.some((start) => decision.startsWith(start)));
  const { ids } = await callTool('remember', { texts, tags });
  saved.push(...texts.filter((text, at) => ids[at] && !saved.includes(text)));
}

function reload(session, source) {
  const slice = hook('session-context', session, { hook_event_name: 'SessionStart', source });
  total.reloads += 1;
  total.baseline += countTokens(saved.map((text) => `- ${text}`).join('\n'));
  total.injected += countTokens(slice);
  return slice;
}

async function fillAndCompact(session) {
  const record = (fields) => fs.appendFileSync(session.transcript, `${JSON.stringify(fields)}\n`);
  const decided = [];
  for (const tokens of TURN_TOKENS) {
    record({ type: 'assistant', message: { model: 'claude-sonnet-4-5', usage: { input_tokens: tokens } } });
    decided.push(upcoming.next().value);
    const reminder = isOneTurn
      ? hook('tool-context', session, {
          hook_event_name: 'PostToolUse',
          tool_name: 'Bash',
          tool_input: { command: 'ls' },
        })
      : hook('context-watch', session, { hook_event_name: 'UserPromptSubmit', prompt: 'continue' });
    if (reminder) await obey(reminder, decided);
  }
  record({ type: 'system', subtype: 'compact_boundary' });
  const slice = reload(session, 'compact');
  facts.decided += decided.length;
  facts.saved += decided.filter((text) => saved.includes(text)).length;
  facts.returned += decided.filter((text) => slice.includes(text)).length;
}

for (let count = 0; count < SESSIONS; count++) {
  const id = `00000000-0000-4000-8000-00000000000${count}`;
  const session = { id, transcript: path.join(env.HOME, `${id}.jsonl`) };
  reload(session, 'startup');
  for (let context = 0; context < CONTEXTS_A_SESSION; context++) await fillAndCompact(session);
}
await agent.close();

const fewer = (tokens) => `${total.baseline - tokens} (${(100 * (1 - tokens / total.baseline)).toFixed(1)}%)`;
console.table({
  [`Reloading everything saved, ${total.reloads} times`]: total.baseline,
  'Injected instead': total.injected,
  'Saved on reloads': fewer(total.injected),
  [`Cost of ${total.reminders} reminders`]: total.reminderTokens,
  'Cost of remember calls and results': total.saveTokens,
  'Saved after those costs': fewer(total.injected + total.reminderTokens + total.saveTokens),
  'Decisions saved before their compaction': `${facts.saved} of ${facts.decided}`,
  'Of those, back after it': `${facts.returned} of ${facts.saved}`,
});
