// Thrift's record of what it changed in a client's settings, from which it undoes them.
import path from 'node:path';
import { ThriftError } from '../base/errors.js';
import { parseJsonObject } from '../base/values.js';
import { makePrivateFolder, readTextFile, writeAtomically } from './files.js';
import { withLock } from './lock.js';

export function readEntries<Entry>(file: string, version: number, isEntry: (it: unknown) => it is Entry): Entry[] {
  const text = readTextFile(file)?.text;
  if (text === undefined) return [];
  const { version: found, entries } = parseJsonObject(text) ?? {};
  if (found === version && Array.isArray(entries) && entries.every(isEntry)) return entries;
  throw new ThriftError(
    'invalid_record',
    `Cannot use ${file}: it is damaged, or from a newer Thrift. Repair it or upgrade. If you delete it, Thrift's changes stay until you edit the client's settings.`,
  );
}

type Save = (entries: readonly object[]) => void;

/** Runs `work` under the file's lock. */
export function editEntries<Result>(file: string, version: number, work: (save: Save) => Result): Result {
  makePrivateFolder(path.dirname(file));
  const save: Save = (entries) =>
    writeAtomically(file, `${JSON.stringify({ version, entries }, null, 2)}\n`, 'private');
  return withLock(file, () => work(save));
}
