// What context-watch adds to a prompt: `npm run build && node benchmark/context-watch-speed.mjs`.
// The transcript is a captured session, with its long lines at their real length, repeated to 100 MB. Before each
// run it gains a reply and the longest line seen after one. Each case is the median CPU time of 11 runs over that of
// `node -e 0`, run in turn with it. The target for a prompt is 1.6x.
import fs from 'node:fs';
import path from 'node:path';
import { measureHook } from './support/measure.mjs';
import { bareEnvironment, repositoryRoot, scratchFolder, thriftBin } from './support/scratch.mjs';

const SIZE_BYTES = 100_000_000;
const RUNS = 11;

const home = scratchFolder();
const session = fs
  .readFileSync(path.join(repositoryRoot, 'test', 'fixtures', 'claude-code', 'transcripts', 'basic.jsonl'), 'utf8')
  .replace(/\[removed (\d+) chars\]/g, (_, length) => 'x'.repeat(Number(length)));
const snapshot = `${JSON.stringify({ type: 'attachment', text: 'x'.repeat(113_000) })}\n`;

function writeTranscript(name, body) {
  const file = path.join(home, name);
  fs.writeFileSync(file, body.repeat(Math.ceil(SIZE_BYTES / body.length)));
  return file;
}

const usage = { input_tokens: 10, cache_read_input_tokens: 250_000 };
const lastReply = `${JSON.stringify({ type: 'assistant', message: { model: 'claude-opus-5-6', usage } })}\n`;
const turn = lastReply + snapshot;
const real = writeTranscript('real.jsonl', session);

const AFTER_EDIT = { hook_event_name: 'PostToolUse', tool_name: 'Edit', tool_input: { file_path: 'a.ts' }, cwd: home };

function measure(label, transcript, sessionFor, tool) {
  function call(run) {
    fs.appendFileSync(transcript, transcript === real ? turn : snapshot);
    const input = { hook_event_name: 'UserPromptSubmit', session_id: sessionFor(run), transcript_path: transcript };
    return {
      args: [thriftBin, tool ? 'tool-context' : 'context-watch'],
      env: bareEnvironment(home),
      input: JSON.stringify({ ...input, ...tool }),
    };
  }
  return { case: label, ...measureHook(call, RUNS) };
}

console.table([
  measure('a prompt between steps', real, () => 'same'),
  measure('a tool call between steps', real, () => 'same', AFTER_EDIT),
  measure('a prompt that crosses a step', real, (run) => `new-${run}`),
  measure('no usage anywhere in the file', writeTranscript('bare.jsonl', snapshot), () => 'bare'),
]);
