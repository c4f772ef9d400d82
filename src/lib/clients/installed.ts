// Which clients this user has, and so which of them a report is about.
import path from 'node:path';
import type { Environment } from '../base/values.js';
import { statOrNothing } from '../disk/files.js';
import type { Client, ClientId, Site } from './client.js';
import { CLIENTS } from './registry.js';

export function isOnPath(program: string, env: Environment): boolean {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  const folders = (env.PATH ?? '').split(path.delimiter).filter(Boolean);
  return folders.some((folder) =>
    endings.some((ending) => statOrNothing(path.join(folder, program + ending))?.isFile()),
  );
}

export function isInstalled({ setup, instructions: { homeFolders = [] } }: Client, site: Site): boolean {
  if (!setup) return homeFolders.some((folder) => statOrNothing(path.join(site.home, folder)));
  const { folder, serverFile } = setup.configFiles(site);
  return [folder, serverFile].some(statOrNothing) || isOnPath(setup.program, site.env);
}

/** Many clients read a file such as AGENTS.md, but it is written for the first whose main file it is. */
function writtenFor(file: string): Client | undefined {
  const isNamed = (name = ''): boolean => `/${file}/`.includes(`/${name}/`);
  const hasRules = ({ instructions }: Client): boolean => !!instructions.ruleFolders?.some(isNamed);
  return (
    CLIENTS.find(hasRules) ??
    CLIENTS.find(({ instructions }) => isNamed(instructions.entryFiles[0])) ??
    CLIENTS.find(({ instructions }) => instructions.entryFiles.some(isNamed))
  );
}

/**
 * The user's own clients. In CI, or where none of those loads a file of the project's, the ones that its files
 * are written for.
 *
 * @param loaded for each client in question, the project's files that it loads, with forward slashes.
 */
export function clientsToShow(site: Site, loaded: readonly { id: ClientId; files: readonly string[] }[]): ClientId[] {
  const isCi = !/^(|0|false)$/i.test(site.env.CI ?? '');
  const installed = new Set(CLIENTS.filter((client) => !isCi && isInstalled(client, site)).map(({ id }) => id));
  const intended = new Set([...new Set(loaded.flatMap(({ files }) => files))].map((file) => writtenFor(file)?.id));
  const among = (ids: ReadonlySet<ClientId | undefined>): typeof loaded => loaded.filter(({ id }) => ids.has(id));
  const own = among(installed);
  const inUse = [own, among(intended)].find((some) => some.some(({ files }) => files.length > 0));
  const isEmptyProject = loaded.every(({ files }) => files.length === 0);
  return (inUse ?? (isEmptyProject && own.length > 0 ? own : loaded)).map(({ id }) => id);
}

/** @param clients those that a finding is about; undefined for all. */
export const isAbout = (clients: readonly ClientId[] | undefined, shown: readonly ClientId[]): boolean =>
  clients?.some((id) => shown.includes(id)) ?? true;
