import path from 'node:path';
import { ThriftError } from '../base/errors.js';
import { sum } from '../base/values.js';
import { readTextFile } from '../disk/files.js';
import { countTokens } from '../text/tokens.js';
import { readRecords, SHELVES, type SlimRecord } from './record.js';

export interface Topic {
  /** From the project's root, with forward slashes. */
  path: string;
  headings: string[];
  tokens: number;
}

export interface SlimmedFile {
  /** From the project's root, with forward slashes. It is the real file, never a link to it. */
  path: string;
  /** What left the text that the client loads. The saving on each request is this less `indexTokens`. */
  movedTokens: number;
  indexTokens: number;
  topics: Topic[];
}

function unlessUnreadable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof ThriftError) return undefined;
    throw error;
  }
}

function asItStands(root: string, record: SlimRecord): SlimmedFile[] {
  const textOf = (file: string): string | undefined =>
    unlessUnreadable(() => readTextFile(path.join(root, file)))?.text;
  const core = textOf(record.source) ?? '';
  const topics = record.topics.flatMap(({ path: file, headings, tokens, characters }) => {
    const text = core.includes(file) ? textOf(file) : undefined;
    if (text === undefined) return [];
    return [{ path: file, headings, tokens: text.length === characters ? tokens : countTokens(text) }];
  });
  if (topics.length === 0) return [];

  // Text that has since been cut from the topics is no saving of ours, and text added to them never left the file.
  const cutTokens = Math.max(0, sum(record.topics, ({ tokens }) => tokens) - sum(topics, ({ tokens }) => tokens));
  const movedTokens = Math.max(0, record.movedTokens - cutTokens);
  return [{ path: record.source, movedTokens, indexTokens: record.indexTokens, topics }];
}

/**
 * The files that are slimmed right now: their index still names topics that exist. Cheap enough for a hook.
 * A record that cannot be read credits nothing.
 */
export function slimmedFiles(root: string): SlimmedFile[] {
  return Object.values(SHELVES)
    .flatMap((shelf) => unlessUnreadable(() => readRecords(root, shelf)) ?? [])
    .flatMap((record) => asItStands(root, record));
}
