// The wiring in hooks/, and how Thrift's entries are recognised in a user's config.

import fs from 'node:fs';
import path from 'node:path';
import { packageRoot } from '../base/package.js';
import { isObject } from '../base/values.js';
import type { ClientId } from '../clients/client.js';

/** A hook handler or an MCP server: either a shell line, or a program with `args`. */
export interface Launch {
  command: string;
  args?: string[];
}

export interface Wiring {
  hooks: Record<string, { matcher?: string; hooks: Launch[] }[]>;
  /** The entry as the client wants it. */
  server: object;
  /** The text of the file in hooks/ that the wiring names. */
  script?: string;
}

export interface Edit {
  action: 'add' | 'update' | 'remove';
  what: string;
  /** The entry still works, but is in the form that an earlier release wrote. */
  isOutdated?: true;
}

/** What reconciling one part of a config came to. */
export interface Outcome {
  edits: Edit[];
  /** Entries that run Thrift but that `init` did not write, and so leaves alone. */
  foreign: string[];
}

export const SERVER_NAME = 'thrift';

const PLACEHOLDER = '<thrift>';
const OWN_BIN = /[\\/]bin[\\/]thrift\.cjs$/;
const OWN_LINE =
  /^(?:'[^']*node(?:\.exe)?'|"[^"]*node(?:\.exe)?"|\S*node(?:\.exe)?) ('(?:[^']|'\\'')*\/bin\/thrift\.cjs'|"[^"]*\/bin\/thrift\.cjs") ([a-z-]+)/;

export function thriftBin(): string {
  return path.join(packageRoot(), 'bin', 'thrift.cjs');
}

function quoted(file: string): string {
  return process.platform === 'win32' ? `"${file.replaceAll('\\', '/')}"` : `'${file.replaceAll("'", "'\\''")}'`;
}

export function readWiring(client: ClientId, bin: string): Wiring {
  const read = (name: string): string => fs.readFileSync(path.join(packageRoot(), 'hooks', name), 'utf8');
  return JSON.parse(read(`${client}.json`), (key, value: unknown) => {
    if (key === 'script')
      return read(String(value))
        .replaceAll('\r\n', '\n')
        .replace(`'${PLACEHOLDER}'`, () => JSON.stringify(bin));
    if (value === PLACEHOLDER) return bin;
    return typeof value === 'string' ? value.replace(PLACEHOLDER, () => quoted(bin)) : value;
  }) as Wiring;
}

export function asLaunch(value: unknown): Launch | undefined {
  if (isObject(value) && Array.isArray(value.command))
    return asLaunch({ command: value.command[0], args: value.command.slice(1) });
  if (!isObject(value) || typeof value.command !== 'string') return undefined;
  return { command: value.command, args: Array.isArray(value.args) ? value.args.map(String) : undefined };
}

export const commandLine = ({ command, args = [] }: Launch): string => [command, ...args].join(' ');

/** The Thrift command in an entry that `init` wrote, from this copy of Thrift or another. */
export function ownCommand(launch: Launch | undefined): string | undefined {
  if (launch?.args) return OWN_BIN.test(launch.args[0] ?? '') ? launch.args[1] : undefined;
  return OWN_LINE.exec(launch?.command ?? '')?.[2];
}

/** The flag of a session hook that only sends a later part of a long text, or nothing. */
export const partFlagOf = (launch: Launch | undefined): string => / --part \d+$/.exec(launch?.command ?? '')?.[0] ?? '';

/** Whether the entry runs this copy of Thrift. */
export function runsBin(present: Launch, bin: string): boolean {
  return present.args ? present.args[0] === bin : OWN_LINE.exec(present.command)?.[1] === quoted(bin);
}

/** A hook as one shell line that runs `bin`, since some clients drop `args`. The user's own flags and Node stay. */
export function hookLine(present: Launch, bin: string): string {
  if (!present.args)
    return present.command.replace(OWN_LINE, (line, script: string) => line.replace(script, () => quoted(bin)));
  const [program, ...rest] = [present.command, ...present.args.slice(1)].map((word) =>
    /^[\w=./-]+$/.test(word) ? word : quoted(word),
  );
  return [program, quoted(bin), ...rest].join(' ');
}
