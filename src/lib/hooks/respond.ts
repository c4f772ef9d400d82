// The boundary of every hook call, whether it is a process of its own or is served by the running MCP server.
import type { Environment } from '../base/values.js';
import { logHookFailure, switchedOffHooks } from '../disk/hook-health.js';
import { resolvePaths } from '../disk/paths.js';
import type { HookCall, HookClient, HookFlags } from '../session/call.js';
import { isHookOff } from '../session/off.js';
import type { Hook, HookReply } from './hook.js';
import { type HookOutput, joinReplies, renderReply } from './output.js';

export interface HookRequest extends Pick<HookCall, 'stores'> {
  client: HookClient;
  payload: Record<string, unknown>;
  flags: HookFlags;
  /** Stands in if the payload names no folder. */
  cwd: string;
  env: Environment;
  report(hookName: string, failure: unknown): void;
}

export function logFailure(env: Environment, hookName: string, failure: unknown): void {
  try {
    logHookFailure(resolvePaths({}, env).home, hookName, failure, Date.now());
  } catch {
    // The home itself is unusable, which `thrift doctor` finds without the log.
  }
}

/** Undefined if there is nothing to say. A hook that fails is reported, and says nothing. */
export function respond(hook: Hook, request: HookRequest): HookOutput | undefined {
  const { client, payload, flags, cwd, env, stores } = request;
  const read = client.hooks.read(payload, cwd, env);
  // A server was started where its client was.
  const input = stores ? { ...read, launchFolder: cwd } : read;
  const overrides = {
    storePath: flags.text('store-path'),
    meterPath: flags.text('meter-path'),
    controlPath: flags.text('control-path'),
  };
  const shared = { client, input, flags, paths: resolvePaths(overrides, env), env, now: Date.now(), stores };
  const callOf = ({ name }: Hook): HookCall => ({ ...shared, report: (failure) => request.report(name, failure) });
  if (isHookOff(callOf(hook))) return undefined;

  function replyOf(one: Hook): HookReply | undefined {
    try {
      return switchedOffHooks(env).includes(one.name) ? undefined : one.run(callOf(one));
    } catch (failure) {
      request.report(one.name, failure);
      return undefined;
    }
  }
  const reply = joinReplies([hook, ...(hook.alongside?.(callOf(hook)) ?? [])].map(replyOf));
  return reply && renderReply(reply, client, hook.format === 'plain' || !input.event ? undefined : input);
}
