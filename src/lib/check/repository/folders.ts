import { isOnlyStored } from '../../audit/stored.js';
import { instructionNames } from '../../clients/registry.js';
import type { Snapshot } from './snapshot.js';

const anyOf = (names: readonly string[]): string => names.map((name) => name.replaceAll('.', '\\.')).join('|');
const INSTRUCTION_FILE = new RegExp(
  `(?:^|/)(?:(?:${anyOf(instructionNames('entryFiles'))})$|(?:${anyOf(instructionNames('ruleFolders'))})(?:/|$))`,
);

/** The folder that an instruction file is for. Undefined for any other file. */
export function servedBy(name: string): string | undefined {
  const found = INSTRUCTION_FILE.exec(name);
  return found ? name.slice(0, found.index) || '.' : undefined;
}

/** The root, and then every folder that has an instruction file. */
export function instructionFolders(snapshot: Snapshot, isIgnored: (name: string) => boolean): string[] {
  const site = snapshot.siteIn('.');
  const files = snapshot.names.filter(
    (name) => INSTRUCTION_FILE.test(name) && !isIgnored(name) && !isOnlyStored(site, snapshot.pathOf(name)),
  );
  return [...new Set(['.', ...files.flatMap((name) => servedBy(name) ?? []).sort()])];
}

export const isWithin = (folder: string, name: string): boolean =>
  folder === '.' || name === folder || name.startsWith(`${folder}/`);
