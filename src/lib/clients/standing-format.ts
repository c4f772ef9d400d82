// What stands in every request besides the client's own prompt and tools, and the settings that take it out.
import { type Environment, firstOfEach, isObject, textOf } from '../base/values.js';
import { type Settings, stringsOf, valueAt } from './settings.js';

/** Something that a file declares. */
export interface Declared {
  name: string;
  path: string;
  /** The plugin that brings it. */
  plugin?: string;
}

/** A skill, command or agent. Only a line about it is sent at start; its body waits until it is used. */
export interface Definition extends Declared {
  kind: 'skill' | 'command' | 'agent';
  /** Its entry in the list that every request carries. */
  listing: string;
  /** What the client's cap on that list took from it. */
  lost?: 'description' | 'end of description' | 'entry';
}

export type ServerAddress =
  | { command: string; args: string[]; env: Record<string, string>; cwd?: string }
  | { url: string; headers: Record<string, string>; isSse: boolean };

export interface McpServer extends Declared {
  address: ServerAddress;
  /** The command line or URL with its variables unexpanded, since they may hold secrets. */
  shown: string;
  /** Its entry in the client's settings. */
  entry: Settings;
}

/** What a server answers when a client connects. */
export interface ServerOffer {
  instructions?: string;
  tools: { name: string; description?: string; inputSchema?: object; _meta?: Settings }[];
}

/** What a client makes of that. */
export interface ServerText {
  instructions: string;
  tools: string[];
}

export interface Plugin extends Declared {
  /** It does something that leaves no use in a transcript, such as running hooks. */
  actsUnasked: boolean;
}

export interface Target extends Declared {
  kind: Definition['kind'] | 'mcp' | 'plugin';
}

export const entriesOf = (value: unknown): [string, unknown][] => (isObject(value) ? Object.entries(value) : []);

export function firstOfEachName<Item extends Declared>(items: readonly Item[]): Item[] {
  return firstOfEach(items, ({ name }) => name);
}

/** `${NAME}` and `${NAME:-default}`. */
export function expandVariables(text: string, env: Environment): string {
  return text.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (whole, name: string, fallback?: string) => {
    return env[name] ?? fallback ?? whole;
  });
}

/** The servers in a table of the shape that all clients share. */
export function serversIn(
  table: unknown,
  origin: Omit<Declared, 'name'>,
  expand: (text: string) => string = String,
): McpServer[] {
  const expandAll = (value: unknown): Record<string, string> =>
    Object.fromEntries(entriesOf(value).map(([key, text]) => [key, expand(String(text))]));

  return entriesOf(table).flatMap(([name, entry]): McpServer[] => {
    if (!isObject(entry)) return [];
    const [command, url, cwd] = [textOf(entry.command), textOf(entry.httpUrl ?? entry.url), textOf(entry.cwd)];
    if (command) {
      const [args, env] = [stringsOf(entry.args), expandAll(entry.env)];
      const address = { command: expand(command), args: args.map(expand), env, cwd: cwd && expand(cwd) };
      return [{ ...origin, name, entry, address, shown: [command, ...args].join(' ') }];
    }
    if (!url) return [];
    const address = { url: expand(url), headers: expandAll(entry.headers), isSse: entry.type === 'sse' };
    return [{ ...origin, name, entry, address, shown: url }];
  });
}

/** The servers whose tools a table of hooks calls. */
export function serversCalledBy(table: unknown): string[] {
  return entriesOf(table)
    .flatMap(([, groups]) => groups)
    .flatMap((group) => valueAt(group, 'hooks'))
    .flatMap((hook) => stringsOf(valueAt(hook, 'server')));
}

/** The commands that a table of hooks runs when a new session starts. */
export function sessionHooksIn(table: unknown, origin: Omit<Declared, 'name'>): Declared[] {
  const runsAtStartup = (group: unknown): boolean => /^$|\*|startup/.test(textOf(valueAt(group, 'matcher')) ?? '');
  return [valueAt(table, 'SessionStart')]
    .flat()
    .filter(runsAtStartup)
    .flatMap((group) => valueAt(group, 'hooks'))
    .map((hook) => [...stringsOf(valueAt(hook, 'command')), ...stringsOf(valueAt(hook, 'args'))].join(' '))
    .flatMap((name) => (name ? [{ ...origin, name }] : []));
}
