// The start of a `tool-context` process. Most tool calls end here.
import { errorMessage } from '../base/errors.js';
import { resolvePaths } from '../disk/paths.js';
import { watchSession } from '../session/watch/session-watch.js';
import { parseHookFlags } from './flags.js';
import { callerOf, parsePayload } from './input.js';
import { readPayload, writeTo } from './stdio.js';
import { mayAct } from './tool-gate.js';

/** @param runWhole loads the hook itself, which also reports whatever failed here. */
export async function runGated(args: readonly string[], runWhole: (stdin: Promise<Buffer>) => unknown): Promise<void> {
  const { env } = process;
  const flags = parseHookFlags(args, () => {});
  const stdin = readPayload(flags, env);
  try {
    const payload = parsePayload(await stdin);
    const client = callerOf(flags.text('client'), payload, env);
    if (!client) return;
    const input = client.hooks.read(payload, process.cwd(), env);
    const paths = resolvePaths({}, env);
    const hasOtherRoot = flags.text('file-root') || env.THRIFT_FILE_ROOT;
    const call = { client, input, flags, paths, env, now: Date.now(), report: () => {} };
    if (!(hasOtherRoot || mayAct(input, paths.home) || (input.tool && watchSession(call)))) return;
  } catch {
    // If the quick check throws, run the full hook.
  }
  try {
    await runWhole(stdin);
  } catch (error) {
    writeTo(2, `thrift tool-context: ${errorMessage(error).split('\n')[0]}. Run "npm run build".\n`);
  }
}
