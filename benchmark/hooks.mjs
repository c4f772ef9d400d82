// What the recall hooks add to a session: `npm run build && node benchmark/hooks.mjs [SIZE...]`.
// Each case is the median CPU time of 21 runs over that of `node -e 0`, run in turn with it, and the peak memory of
// one more run. The store holds seeded synthetic memories, all in scope, so that thrift-memory 0.0.7 sees as many as
// Thrift does. The project has a slimmed CLAUDE.md, rules and a MEMORY.md, and each topic has triggers. The tool hook starts as
// `init` wires it, the others through the plugin's launcher, with the meter and the controls on. Every timed prompt differs and meets a context that has had only its
// opening slice. The index is built beforehand; that time is shown apart.
// Targets: at most 3x at 10,000 memories and 5x at 100,000, under 80 MB; 1.5x for a tool hook with nothing to say.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { measureHook } from './support/measure.mjs';
import { syntheticMemories, syntheticPrompts, writeStore } from './support/memories.mjs';
import { installOldThrift } from './support/peers.mjs';
import { bareEnvironment, repositoryRoot, scratchFolder, thriftBin } from './support/scratch.mjs';

const RUNS = 21;
const SIZES = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1000, 10_000, 100_000];
const PLUGIN = path.join(repositoryRoot, 'plugins', 'thrift-memory');
const prompts = syntheticPrompts(RUNS + 2);
const oldBin = installOldThrift().bins['thrift-memory'];

const bullets = (count, seed) =>
  syntheticMemories(count, { seed })
    .map(({ text }) => `- ${text}\n`)
    .join('');

function setUp(size) {
  const [home, cwd] = [scratchFolder(), scratchFolder()];
  const env = { ...bareEnvironment(home), CLAUDE_PROJECT_DIR: cwd, CLAUDE_PLUGIN_ROOT: PLUGIN };
  const node = (args, input) => execFileSync(process.execPath, args, { cwd, env, input, stdio: 'pipe' });
  const sections = Array.from(
    { length: 12 },
    (_, at) =>
      `## Area ${at}\n<!-- thrift:paths area-${at}/** -->\n<!-- thrift:before make area-${at} -->\n\n${bullets(14, 10 + at)}`,
  );
  const files = {
    'CLAUDE.md': ['# Shop\n', bullets(15, 3), ...sections].join('\n'),
    '.claude/rules/style.md': bullets(10, 4),
    'MEMORY.md': bullets(40, 5),
  };
  fs.mkdirSync(path.join(cwd, '.claude', 'rules'), { recursive: true });
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(cwd, name), text);
  execFileSync('git', ['init', '--quiet'], { cwd, env: { ...env, PATH: process.env.PATH } });
  writeStore(path.join(home, '.thrift', 'memories.jsonl'), syntheticMemories(size));
  fs.writeFileSync(path.join(home, '.thrift', 'control.json'), '{"agentBudgets":{"qa":200}}');
  node([thriftBin, 'slim', 'CLAUDE.md', '--apply']);
  const startedAt = performance.now();
  node([thriftBin, 'recall', 'cache']);
  return { cwd, env, node, indexSeconds: (performance.now() - startedAt) / 1000 };
}

function measureSize(size) {
  const { cwd, env, node, indexSeconds } = setUp(size);
  console.error(`${size} memories: indexed once in ${indexSeconds.toFixed(1)} s`);
  const hook = (name, run, fields) => ({
    args: [path.join(PLUGIN, 'launch.cjs'), name],
    input: JSON.stringify({
      session_id: `session-${run}`,
      cwd,
      transcript_path: path.join(cwd, 'none.jsonl'),
      ...fields,
    }),
    cwd,
    env,
  });
  const start = (run) => hook('session-context', run, { hook_event_name: 'SessionStart', source: 'startup' });
  const read = { hook_event_name: 'PostToolUse', tool_name: 'Read', tool_input: { file_path: 'src/cache/a.ts' } };
  const toolHook = (run, client, fields) => ({
    ...hook('tool-context', run, fields),
    args: [thriftBin, 'tool-context', '--client', client],
  });
  const command = (event) => ({ hook_event_name: event, tool_name: 'Bash', tool_input: { command: 'npm test' } });
  const patch = (file) => ({
    ...command('PostToolUse'),
    tool_name: 'apply_patch',
    tool_input: { command: `*** Update File: ${file}` },
  });
  const cases = {
    'session-context': start,
    'prompt-context': (run) =>
      hook('prompt-context', run, { hook_event_name: 'UserPromptSubmit', prompt: prompts[run] }),
    'tool-context, first read in a folder': (run) => toolHook(run, 'claude-code', read),
    'tool-context, later reads': (run) => toolHook(run, 'claude-code', read),
    'tool-context, before a command': (run) => toolHook(run, 'codex', command('PreToolUse')),
    'tool-context, after a command': (run) => toolHook(run, 'codex', command('PostToolUse')),
    'tool-context, after an edit': (run) => toolHook(run, 'codex', patch('src/a.ts')),
    "tool-context, first edit of a topic's file": (run) => toolHook(run, 'codex', patch('area-1/a.ts')),
    'tool-context, later edits of it': (run) => toolHook(run, 'codex', patch('area-1/a.ts')),
    '0.0.7 session-context': { args: [oldBin, 'session-context'], cwd, env },
  };
  // Files are read again until they are two seconds old, as a real project's are.
  node(['-e', 'setTimeout(() => {}, 2100)']);
  return Object.entries(cases).map(([name, call]) => ({ memories: size, hook: name, ...measureHook(call, RUNS) }));
}

console.table(SIZES.flatMap(measureSize));
