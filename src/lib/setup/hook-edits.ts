import { valueAt } from '../clients/settings.js';
import type { JsonDocument, JsonPath } from './json-document.js';
import {
  asLaunch,
  commandLine,
  type Edit,
  hookLine,
  type Launch,
  type Outcome,
  ownCommand,
  runsBin,
  type Wiring,
} from './wiring.js';

/** One handler, and when it runs. */
interface Placed {
  event: string;
  /** The group's matcher and the handler's `if`. */
  filter: string;
  launch: Launch;
  groupPath: JsonPath;
  path: JsonPath;
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function handlersIn(events: [string, unknown][]): Placed[] {
  return events.flatMap(([event, groups]) =>
    listOf(groups).flatMap((group, groupAt) => {
      const groupPath = ['hooks', event, groupAt];
      return listOf(valueAt(group, 'hooks')).flatMap((handler, at) => {
        const launch = asLaunch(handler);
        const filter = `${valueAt(group, 'matcher') ?? ''} ${valueAt(handler, 'if') ?? ''}`.trim();
        return launch ? [{ event, filter, launch, groupPath, path: [...groupPath, 'hooks', at] }] : [];
      });
    }),
  );
}

const keyOf = ({ event, filter, launch }: Placed): string => `${event} ${filter} ${ownCommand(launch)}`;
const label = ({ event, filter, launch }: Placed): string =>
  `${event} hook ${ownCommand(launch)}${filter && ` for ${filter}`}`;

/** Last first, so that each removal leaves the other paths valid. */
function removeHandlers(document: JsonDocument, handlers: Placed[]): Edit[] {
  for (const { groupPath, path } of handlers.toReversed()) {
    const isAlone = listOf(document.get([...groupPath, 'hooks'])).length === 1;
    document.remove(isAlone ? groupPath : path);
  }
  return handlers.map((handler) => ({ action: 'remove', what: label(handler) }));
}

function isWiredByHand(present: Placed, event: string, name: string | undefined): boolean {
  const pattern = new RegExp(`thrift\\S*\\s+${name}(\\s|$)`);
  return present.event === event && !ownCommand(present.launch) && pattern.test(commandLine(present.launch));
}

/** Makes Thrift's hooks in the document exactly `wanted`, and touches no other hook. */
export function reconcileHooks(document: JsonDocument, wanted: Wiring['hooks'], bin: string): Outcome {
  const present = handlersIn(document.entries(['hooks']));
  const missing = new Set(handlersIn(Object.entries(wanted)).map(keyOf));
  const outcome: Outcome = { edits: [], foreign: [] };

  const surplus: Placed[] = [];
  for (const handler of present.filter(({ launch }) => ownCommand(launch))) {
    const { launch, path } = handler;
    if (!missing.delete(keyOf(handler))) surplus.push(handler);
    else if (launch.args || !runsBin(launch, bin)) {
      document.set([...path, 'command'], hookLine(launch, bin));
      if (launch.args) document.remove([...path, 'args']);
      outcome.edits.push({ action: 'update', what: label(handler), isOutdated: runsBin(launch, bin) || undefined });
    }
  }
  outcome.edits.push(...removeHandlers(document, surplus));

  for (const [event, groups] of Object.entries(wanted)) {
    for (const group of groups) {
      const added = handlersIn([[event, [group]]]).filter((handler) => {
        const byHand = present.find((other) => isWiredByHand(other, event, ownCommand(handler.launch)));
        if (byHand) outcome.foreign.push(`the ${event} hook "${commandLine(byHand.launch)}"`);
        return !byHand && missing.has(keyOf(handler));
      });
      const hooks = added.map(({ path }) => group.hooks[path.at(-1) as number]);
      if (hooks.length > 0) document.append(['hooks', event], { ...group, hooks });
      outcome.edits.push(...added.map((handler): Edit => ({ action: 'add', what: label(handler) })));
    }
  }
  return outcome;
}
