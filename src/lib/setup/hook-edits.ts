import { isDeepStrictEqual } from 'node:util';
import { textOf } from '../base/values.js';
import { listAt, valueAt } from '../clients/settings.js';
import type { JsonDocument, JsonPath } from '../disk/json-document.js';
import { type HookForm, inUsersForm } from './hook-forms.js';
import {
  asLaunch,
  commandLine,
  type Edit,
  type Launch,
  type Outcome,
  ownCommand,
  partFlagOf,
  runsBin,
  SERVER_NAME,
  type Wiring,
} from './wiring.js';

/** One handler, and when it runs. */
interface Placed {
  event: string;
  /** The group's matcher and the handler's `if`. */
  filter: string;
  handler: unknown;
  /** Absent where the MCP server is called. */
  launch?: Launch;
  /** The hook's, if `init` wrote it. */
  name?: string;
  groupPath: JsonPath;
  path: JsonPath;
}

function servedName(handler: unknown): string | undefined {
  const isOwn = valueAt(handler, 'server') === SERVER_NAME && valueAt(handler, 'tool') === 'hook';
  return isOwn ? textOf(valueAt(handler, 'input', 'hook')) : undefined;
}

function handlersIn(events: [string, unknown][]): Placed[] {
  return events.flatMap(([event, groups]) =>
    listAt(groups).flatMap((group, groupAt) => {
      const groupPath = ['hooks', event, groupAt];
      const isOwnGroup = asLaunch(group) !== undefined;
      return (isOwnGroup ? [group] : listAt(group, 'hooks')).flatMap((handler, at) => {
        const launch = asLaunch(handler);
        const filter = `${valueAt(group, 'matcher') ?? ''} ${valueAt(handler, 'if') ?? ''}`.trim();
        const name = ownCommand(launch) ?? servedName(handler);
        return [
          {
            event,
            filter,
            handler,
            launch,
            name,
            groupPath,
            path: isOwnGroup ? groupPath : [...groupPath, 'hooks', at],
          },
        ];
      });
    }),
  );
}

const keyOf = ({ event, filter, name, launch }: Placed): string => `${event} ${filter} ${name}${partFlagOf(launch)}`;
const label = ({ event, filter, name, launch }: Placed): string =>
  `${event} hook ${name}${partFlagOf(launch)}${filter && ` for ${filter}`}`;

/** Last first, so that each removal leaves the other paths valid. */
function removeHandlers(document: JsonDocument, handlers: Placed[]): void {
  for (const { groupPath, path } of handlers.toReversed()) {
    const isAlone = listAt(document.get([...groupPath, 'hooks'])).length === 1;
    document.remove(isAlone ? groupPath : path);
  }
}

function isWiredByHand(present: Placed, event: string, name: string | undefined): boolean {
  const pattern = new RegExp(`thrift\\S*\\s+${name}(\\s|$)`);
  return present.event === event && !present.name && !!present.launch && pattern.test(commandLine(present.launch));
}

/** Makes a handler that is in the right place what `wanted` says. The user's timeout on a process stays. */
function update(document: JsonDocument, present: Placed, wanted: Placed, bin: string): Edit[] {
  const { launch, path } = present;
  if (launch && wanted.launch) {
    if (!launch.args && launch.command === wanted.launch.command) return [];
    document.set([...path, 'command'], wanted.launch.command);
    if (launch.args) document.remove([...path, 'args']);
  } else {
    if (isDeepStrictEqual(valueAt(present.handler, 'input'), valueAt(wanted.handler, 'input'))) return [];
    document.set(path, wanted.handler);
  }
  const isSound = launch ? runsBin(launch, bin) : !wanted.launch;
  return [{ action: 'update', what: label(present), isOutdated: isSound || undefined }];
}

/** Makes Thrift's hooks in the document exactly those of `wiring`, and touches no other hook. */
export function reconcileHooks(document: JsonDocument, wiring: Wiring['hooks'], bin: string, form: HookForm): Outcome {
  const present = handlersIn(document.entries(['hooks']));
  const own = present.filter(({ name }) => name);
  const processes = own.flatMap(({ event, launch }) => (launch ? { event, launch } : []));
  const wanted = inUsersForm(wiring, processes, form, bin);
  const byKey = new Map(handlersIn(Object.entries(wanted)).map((handler) => [keyOf(handler), handler]));
  const missing = new Set(byKey.keys());
  const outcome: Outcome = { edits: [], foreign: [] };

  const header = Object.entries(form.header ?? {});
  if (document.isEmpty && byKey.size > 0) for (const [key, value] of header) document.set([key], value);

  const surplus: Placed[] = [];
  for (const handler of own) {
    if (!missing.delete(keyOf(handler))) surplus.push(handler);
    else outcome.edits.push(...update(document, handler, byKey.get(keyOf(handler)) as Placed, bin));
  }
  // An earlier release wired other events and tools. What it wrote still works.
  const isEarlier = (handler: Placed): boolean => byKey.size > 0 && !byKey.has(keyOf(handler));
  const isUpgrade = surplus.some(isEarlier);

  for (const [event, groups] of Object.entries(wanted)) {
    for (const group of groups) {
      const added = handlersIn([[event, [group]]]).filter((handler) => {
        const byHand = present.find((other) => isWiredByHand(other, event, handler.name))?.launch;
        if (byHand && !partFlagOf(handler.launch)) outcome.foreign.push(`the ${event} hook "${commandLine(byHand)}"`);
        return !byHand && missing.has(keyOf(handler));
      });
      const handlers = added.map(({ handler }) => handler as object);
      // A later part joins the group of its first.
      const isPart = added.every(({ launch }) => partFlagOf(launch));
      const sibling = isPart && own.find((one) => one.event === event && one.name === added[0]?.name);
      if (form.isFlat)
        for (const one of handlers) document.append(['hooks', event], { ...one, matcher: group.matcher });
      else if (sibling) for (const one of handlers) document.append([...sibling.groupPath, 'hooks'], one);
      else if (handlers.length > 0) document.append(['hooks', event], { ...group, hooks: handlers });
      const isOutdated = (handler: Placed): true | undefined =>
        (isUpgrade && handler.filter !== '') ||
        (own.length > 0 && partFlagOf(handler.launch) !== '') ||
        (form.wasUnwired && own.length === 0) ||
        undefined;
      outcome.edits.push(
        ...added.map((one): Edit => ({ action: 'add', what: label(one), isOutdated: isOutdated(one) })),
      );
    }
  }
  // Only now, so that an event keeps its place in the file.
  removeHandlers(document, surplus);
  if (surplus.length > 0 && isDeepStrictEqual(document.entries([]), header))
    for (const [key] of header) document.remove([key]);
  outcome.edits.push(
    ...surplus.map((one): Edit => ({ action: 'remove', what: label(one), isOutdated: isEarlier(one) || undefined })),
  );
  return outcome;
}
