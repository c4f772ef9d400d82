// A topic's `paths` and `before`. Every edit and command comes here, so most calls must end before the lock is taken.
import path from 'node:path';
import { allowanceFor } from '../accounting/controls.js';
import type { ToolCall } from '../clients/hook-format.js';
import { realPath } from '../disk/files.js';
import { switchedOffHooks } from '../disk/hook-health.js';
import { portablePath } from '../disk/paths.js';
import { contextFileOf, inContext, workspaceOf } from '../session/context.js';
import { ContextState } from '../session/context-state.js';
import { deliver, denyOnce } from '../session/deliver.js';
import { matchCommands } from '../session/delivery/by-command.js';
import { matchPaths } from '../session/delivery/by-path.js';
import { holdingOf, topicsAround } from '../session/delivery/in-context.js';
import { loadsRulesAfter } from '../session/delivery/native.js';
import { placesIn, realFilesOf } from '../session/delivery/shell-files.js';
import type { Topic } from '../session/delivery/topic.js';
import { creditPackages, packagesOf } from '../session/packages.js';
import { commandsIn } from '../text/shell-line.js';
import type { HookCall, HookReply } from './hook.js';

export const TOOL_HOOK = 'tool-context';
/** The name by which denials alone are muted or switched off. */
const DENIALS = 'before-command';

interface Surroundings {
  root: string;
  topics: Topic[];
  state: ContextState;
  lacksAny(matching: readonly Topic[]): boolean;
}

/** Undefined without a session, in which nothing could be recorded. */
function surroundingsOf(call: HookCall, folders: readonly string[]): Surroundings | undefined {
  const [file, { sources }] = [contextFileOf(call), workspaceOf(call)];
  if (!file || !sources) return undefined;
  const [state, root] = [new ContextState(file), realPath(sources.root)];
  // Where no hook reports a compaction, the state may be of a context that has ended.
  const isCurrent = state.seenBytes === undefined;
  return {
    root,
    state,
    topics: topicsAround(sources, state, folders),
    lacksAny: (some) => some.length > 0 && (!isCurrent || holdingOf(state, root, some).whole.size < some.length),
  };
}

function noteEntered({ report }: HookCall, { root, topics, state }: Surroundings): void {
  for (const { folder, isUnbounded } of topics)
    if (isUnbounded) state.addNew('enteredPackages', path.join(root, folder));
  try {
    state.save();
  } catch (error) {
    report(error);
  }
}

/** @param given as the tool named them. */
export function afterFiles(call: HookCall, given: readonly string[]): HookReply | undefined {
  const absolute = realFilesOf(given, call.input.cwd);
  const around = absolute.length > 0 ? surroundingsOf(call, absolute.map(path.dirname)) : undefined;
  if (!around) return undefined;
  const { root, topics, state } = around;
  noteEntered(call, around);
  const files = absolute.map((file) => portablePath(root, file)).filter((file) => !path.isAbsolute(file));
  const packages = loadsRulesAfter(call.client, call.input.tool) ? packagesOf(root, topics, absolute) : [];
  const hasNewPackage = packages.some((folder) => !state.creditedPackages.has(folder));
  if (!hasNewPackage && !around.lacksAny(topics.filter((topic) => matchPaths(topic, files)))) return undefined;
  return inContext(call, TOOL_HOOK, (context) => {
    creditPackages(context, packages);
    return deliver(context, { topics, occasion: { kind: 'files', files } });
  });
}

/** `inContext` throws if the denial cannot be recorded, and the command then runs. */
export function beforeCommand(call: HookCall, { command }: ToolCall<'command'>): HookReply | undefined {
  if (switchedOffHooks(call.env).includes(DENIALS)) return undefined;
  const around = surroundingsOf(call, placesIn(command, call.input.cwd).folders);
  if (!around?.topics.some(({ before }) => before)) return undefined;
  const commands = commandsIn(command);
  if (!around.lacksAny(around.topics.filter((topic) => matchCommands(topic, commands)))) return undefined;
  if (allowanceFor(call.paths.controlPath, DENIALS, 1).budgetTokens === 0) return undefined;
  return inContext(call, TOOL_HOOK, (context) => denyOnce(context, around.topics, command));
}
