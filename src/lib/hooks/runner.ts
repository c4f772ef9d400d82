// A hook as a process of its own.
import { errorMessage } from '../base/errors.js';
import { switchedOffHooks } from '../disk/hook-health.js';
import { preview } from '../text/display.js';
import { parseHookFlags } from './flags.js';
import type { Hook } from './hook.js';
import { callerOf, parsePayload } from './input.js';
import { logFailure, respond } from './respond.js';
import { readPayload, writeTo } from './stdio.js';

/** The folder may have been deleted under a running client. */
function workingFolder(): string {
  try {
    return process.cwd();
  } catch {
    return '.';
  }
}

function report(hookName: string, failure: unknown): void {
  writeTo(2, `thrift ${hookName}: ${preview(errorMessage(failure), 500)}\n`);
  logFailure(process.env, hookName, failure);
}

async function answer(hook: Hook, args: readonly string[], reading: Promise<Buffer> | undefined): Promise<void> {
  const { env } = process;
  const flags = parseHookFlags(args, (failure) => report(hook.name, failure));
  const stdin = await (reading ?? readPayload(flags, env));
  if (switchedOffHooks(env).includes(hook.name) && !hook.alongside) return;

  const payload = parsePayload(stdin);
  const client = callerOf(flags.text('client'), payload, env);
  if (!client) return;
  const output = respond(hook, { client, payload, flags, cwd: workingFolder(), env, report });
  if (!output) return;
  writeTo(1, output.stdout);
  writeTo(2, output.stderr);
}

/** It never rejects and never sets an exit code: any code but 0 discards the output, and 2 blocks the user's prompt. */
export async function runHook(hook: Hook, args: readonly string[], stdin?: Promise<Buffer>): Promise<void> {
  await answer(hook, args, stdin).catch((failure) => report(hook.name, failure));
}
