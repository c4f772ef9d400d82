// The form that each hook of the wiring takes in one user's settings.
import type { HookTable } from '../clients/client.js';
import { commandLine, hookLine, type Launch, ownCommand, partFlagOf, type Wiring } from './wiring.js';

export interface OwnHook {
  event: string;
  launch: Launch;
}

/** `served` gives a call to the MCP server, where the client and its settings allow one. */
export interface HookForm extends HookTable {
  served?(event: string, hook: string): object | undefined;
  /** The user asked for processes. */
  isProcessOnly?: boolean;
}

export type WantedHooks = Record<string, { matcher?: string; hooks: object[] }[]>;

const WATCH = { flag: ' --watch', hook: 'context-watch' };
/** It marks the line as the user's choice, so that a later `init` leaves it a process. */
const PROCESS_FLAG = ' --process';
const STANDARD_LINE = /^node .*thrift\.cjs['"]? [a-z-]+( --client [a-z-]+)?( --watch)?$/;

/** A hook with the user's own flags or Node stays a process, and keeps them wherever it moves. */
export function inUsersForm(
  wiring: Wiring['hooks'],
  present: readonly OwnHook[],
  form: HookForm,
  bin: string,
): WantedHooks {
  const customised = present.filter(({ launch }) => !STANDARD_LINE.test(commandLine(launch)) && !partFlagOf(launch));
  const customLine = (event: string, name: string | undefined): string | undefined => {
    const found = customised.find((one) => one.event === event && ownCommand(one.launch) === name);
    return found && hookLine(found.launch, bin);
  };

  function handlersFor(event: string, handler: Launch): object[] {
    const name = ownCommand(handler) ?? '';
    const custom = customLine(event, name);
    // A later part needs the same paths and Node as the first.
    if (custom && partFlagOf(handler)) return [{ ...handler, command: custom + partFlagOf(handler) }];
    const served = custom ? undefined : form.served?.(event, name);
    if (served) return [form.isProcessOnly ? { ...handler, command: handler.command + PROCESS_FLAG } : served];
    if (!handler.command.endsWith(WATCH.flag)) return [{ ...handler, command: custom ?? handler.command }];

    const command = custom ?? handler.command;
    const watchLine = customLine(event, WATCH.hook);
    if (!watchLine) return [{ ...handler, command: /--(no-)?watch\b/.test(command) ? command : command + WATCH.flag }];
    const named = 'name' in handler ? { name: `thrift-${WATCH.hook}` } : {};
    return [
      { ...handler, command: command.replace(WATCH.flag, '') },
      { ...handler, ...named, command: watchLine },
    ];
  }

  const entries = Object.entries(wiring).map(([event, groups]) => [
    event,
    groups.map((group) => ({ ...group, hooks: group.hooks.flatMap((handler) => handlersFor(event, handler)) })),
  ]);
  return Object.fromEntries(entries);
}
