import path from 'node:path';
import type { SourceFile } from '../../clients/disk.js';
import { recordedFiles, type SlimmedFile, slimmedFrom } from '../../topics/slimmed.js';
import { servedBy } from './folders.js';
import type { Loads } from './loads.js';
import type { Snapshot } from './snapshot.js';

/** The files that a check is about. */
export interface Inventory {
  /** What any client loads from any folder, and the instruction files that none does. */
  instructions: SourceFile[];
  indexes: SlimmedFile[];
  /** All Markdown in topics' folders, listed or not. */
  topicNames: string[];
  recordNames: string[];
  caseNames: string[];
}

/** Those of the files that have a topic index, each once. */
export function indexesIn({ root }: Snapshot, sources: readonly SourceFile[]): SlimmedFile[] {
  const texts = new Map(sources.map(({ realPath, text }) => [realPath, text]));
  return [...texts].flatMap(([file, text]) => slimmedFrom(text, file, root) ?? []);
}

export function takeInventory(loads: Loads, isIgnored: (name: string) => boolean): Inventory {
  const { snapshot } = loads;
  const own = snapshot.names.filter((name) => name.includes('.thrift/') && !isIgnored(name));
  const named = (pattern: RegExp): string[] => own.filter((name) => pattern.test(name));
  const recordNames = named(/(^|\/)\.thrift\/slim\.json$/);
  const recorded = recordNames.flatMap((name) => recordedFiles(path.dirname(path.dirname(snapshot.pathOf(name)))));
  const folders = new Set<string | undefined>(loads.folders);
  const entryFiles = snapshot.names.filter(
    (name) => /\.mdc?$/.test(name) && folders.has(servedBy(name)) && !isIgnored(name),
  );
  const sources = [
    ...snapshot.readAll([...recorded, ...entryFiles.map((name) => snapshot.pathOf(name))]),
    ...loads.all().flatMap(({ files }) => files.map(({ source }) => source)),
  ];
  const instructions = [...new Map(sources.map((source) => [source.realPath, source])).values()];
  return {
    instructions,
    indexes: indexesIn(snapshot, instructions),
    topicNames: named(/(^|\/)\.thrift\/topics\/[^/]+\.md$/),
    recordNames,
    caseNames: named(/(^|\/)\.thrift\/cases\.ya?ml$/),
  };
}
