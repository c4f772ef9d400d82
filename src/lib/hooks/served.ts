// Hooks as calls to the running MCP server, which spares each prompt and tool call the start of a process.
import type { Client, Place } from '../clients/client.js';
import type { MemoryStore } from '../memory/memory-store.js';
import contextWatch from './entries/context-watch.js';
import promptContext from './entries/prompt-context.js';
import toolContext from './entries/tool-context.js';
import { parseHookFlags } from './flags.js';
import type { Hook } from './hook.js';
import { logFailure, respond } from './respond.js';

const SERVED: readonly Hook[] = [promptContext, toolContext, contextWatch];

/**
 * Returns what a hook would print. It never throws.
 *
 * @param serverArgs the server's own flags, of which those for paths and files bind its hooks too.
 */
export function hookServer(serverArgs: readonly string[], { cwd, env }: Place) {
  const stores = new Map<string, MemoryStore>();
  const report = (hookName: string, failure: unknown): void => logFailure(env, hookName, failure);
  return (client: Client | undefined, { hook: name, ...args }: Record<string, unknown>): string => {
    const [hook, hooks] = [SERVED.find((one) => one.name === name), client?.hooks];
    if (!hook || !client || !hooks?.payloadFrom) return '';
    try {
      const flags = parseHookFlags(serverArgs, (failure) => report(hook.name, failure));
      const request = {
        client: { ...client, hooks },
        payload: hooks.payloadFrom(args),
        flags,
        cwd,
        env,
        stores,
        report,
      };
      return respond(hook, request)?.stdout ?? '';
    } catch (failure) {
      report(hook.name, failure);
      return '';
    }
  };
}
