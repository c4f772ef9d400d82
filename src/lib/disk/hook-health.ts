// What hooks and `thrift doctor` both need to know: which hooks are switched off, and how they have failed.
import path from 'node:path';
import { errorCode, errorMessage, ThriftError } from '../base/errors.js';
import { type Environment, isCount, parseJsonObject } from '../base/values.js';
import { appendLines, readTextFile, renameFile, statOrNothing } from './files.js';

const MAX_LOG_BYTES = 32 * 1024;
const MAX_MESSAGE_CHARACTERS = 1000;

export interface HookFailure {
  at: number;
  hook: string;
  /** A ThriftError's code, a system code such as `EACCES`, or `bug`. */
  code: string;
  message: string;
}

/** One hook with two names, and either is accepted for both: as a command, and in the meter and the controls. */
export const SESSION_HOOK = { command: 'session-context', agentId: 'session-start' };

export function switchedOffHooks(env: Environment): string[] {
  const names = env.THRIFT_DISABLED_HOOKS?.toLowerCase().match(/[\w-]+/g) ?? [];
  return names.map((name) => (name === SESSION_HOOK.agentId ? SESSION_HOOK.command : name));
}

/** The log and its one predecessor, oldest first. Both are disposable. */
export function hookLogFiles(home: string): [previous: string, current: string] {
  return [path.join(home, 'hook-errors.old.jsonl'), path.join(home, 'hook-errors.jsonl')];
}

export function logHookFailure(home: string, hook: string, failure: unknown, at: number): void {
  const [previous, current] = hookLogFiles(home);
  const stats = statOrNothing(current);
  // Writing to a pipe could block for ever.
  if (stats && !stats.isFile()) return;
  if (stats && stats.size > MAX_LOG_BYTES) renameFile(current, previous);
  const stack = failure instanceof Error && !(failure instanceof ThriftError) ? failure.stack : undefined;
  const message = (stack ?? errorMessage(failure)).slice(0, MAX_MESSAGE_CHARACTERS);
  const row: HookFailure = { at, hook, code: errorCode(failure) ?? 'bug', message };
  appendLines(current, [JSON.stringify(row)]);
}

/** Oldest first. */
export function readHookFailures(home: string): HookFailure[] {
  return hookLogFiles(home)
    .flatMap((file) => readTextFile(file)?.text.split('\n') ?? [])
    .flatMap((line) => {
      const { at, hook, code, message } = parseJsonObject(line) ?? {};
      return isCount(at) ? [{ at, hook: String(hook), code: String(code), message: String(message) }] : [];
    });
}
