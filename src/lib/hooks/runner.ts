import { errorMessage } from '../base/errors.js';
import { logHookFailure, switchedOffHooks } from '../disk/hook-health.js';
import { resolvePaths } from '../disk/paths.js';
import { isHookOff } from '../session/off.js';
import { preview } from '../text/display.js';
import { parseHookFlags } from './flags.js';
import type { Hook } from './hook.js';
import { callerOf, parsePayload } from './input.js';
import { renderReply } from './output.js';
import { readStdin, writeTo } from './stdio.js';

/** The folder may have been deleted under a running client. */
function workingFolder(): string {
  try {
    return process.cwd();
  } catch {
    return '.';
  }
}

async function answer(hook: Hook, args: readonly string[], report: (failure: unknown) => void): Promise<void> {
  const { env } = process;
  const stdin = await readStdin();
  if (switchedOffHooks(env).includes(hook.name)) return;

  const flags = parseHookFlags(args, report);
  const payload = parsePayload(stdin);
  const { hooks, ...caller } = callerOf(flags.text('client'), payload, env);
  // It would not understand the reply, and nothing may count as delivered.
  if (!hooks) return;
  const client = { ...caller, hooks };
  const input = hooks.read(payload, workingFolder(), env);
  const overrides = {
    storePath: flags.text('store-path'),
    meterPath: flags.text('meter-path'),
    controlPath: flags.text('control-path'),
  };
  const call = { client, input, flags, paths: resolvePaths(overrides, env), env, now: Date.now(), report };
  const reply = isHookOff(call) ? undefined : hook.run(call);
  if (!reply) return;

  const { stdout, stderr } = renderReply(reply, client, hook.format === 'plain' || !input.event ? undefined : input);
  writeTo(1, stdout);
  writeTo(2, stderr);
}

/**
 * The one place where hooks fail open. It never rejects and never sets an exit code: any code but 0 discards
 * the output, and 2 blocks the user's prompt.
 */
export async function runHook(hook: Hook, args: readonly string[]): Promise<void> {
  const report = (failure: unknown): void => {
    writeTo(2, `thrift ${hook.name}: ${preview(errorMessage(failure), 500)}\n`);
    try {
      logHookFailure(resolvePaths({}, process.env).home, hook.name, failure, Date.now());
    } catch {
      // The home itself is unusable, which `thrift doctor` finds without the log.
    }
  };
  await answer(hook, args, report).catch(report);
}
