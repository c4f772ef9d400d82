// slim.json arrives with a cloned repository, so nothing in it is trusted until it has passed these checks.
import path from 'node:path';
import { ThriftError } from '../base/errors.js';
import { isCount, isObject, parseJsonObject } from '../base/values.js';
import { MAX_SOURCE_BYTES, readTextFile } from '../disk/files.js';
import { guarded } from '../disk/guard.js';
import { type Encoding, isEncoding } from '../text/encoding.js';

/** Thrift's folders, from the folder whose tasks a slimmed file serves. The private one ignores itself in git. */
export const SLIM_FOLDERS = { shared: '.thrift', private: '.thrift/local' } as const;

/** One slimmed file. Its index and its topics say all that undoing needs, so an edit never changes this. */
export interface SlimRecord {
  /** From the folder that holds `.thrift`, with forward slashes. */
  source: string;
  /** Of the lines as they were when it was planned. They tell which sections are new, and how much was edited. */
  fingerprints: string;
  /** The file's, where the core alone would not show it. */
  encoding?: Encoding;
  /** What follows its last line, unless that is one line end. */
  ending?: string;
  /** Oddities of an untouched file that its structure does not give back. */
  exact?: unknown;
}

/** Format version 1 names the topics, which are all in the root's `.thrift`, and where each line came from. */
export interface FirstVersionRecord {
  source: string;
  topics: { path: string; headings?: unknown }[];
  origins: unknown;
}

export type AnyRecord = SlimRecord | FirstVersionRecord;

const RECORD_VERSION = 2;
const MAX_RECORD_BYTES = 16 * MAX_SOURCE_BYTES;
/** Narrow, since a hook compiles it. Beyond ASCII, only control characters and spaces are refused. */
const TOPIC_NAME = /^[\w\u00c0-\u1fff\u2070-\u2fff\u3001-\ufdcf][\w.\u00c0-\u1fff\u2070-\u2fff\u3001-\ufdcf-]*\.md$/;
const INSTRUCTION_NAME = /\.(md|mdc|mdx|markdown|txt|[a-z]+rules)$/i;
/** Windows drops a trailing dot or space, and knows `.git` as `git~1` too. */
const UNSAFE_SEGMENT = /^$|[. ]$|[\\:\0]|^(\.git|git~\d+|\.thrift)$/i;

export const recordPath = (slimFolder: string): string => `${slimFolder}/slim.json`;
export const topicsFolder = (slimFolder: string): string => `${slimFolder}/topics`;
export const isPrivateName = (file: string): boolean => /\.(local|override)\.md$/i.test(file);
export const isTopicName = (name: string): boolean => TOPIC_NAME.test(name);
export const isFirstVersion = (record: AnyRecord): record is FirstVersionRecord => 'topics' in record;

/** A Markdown or rules file below the project's root, and outside git's and Thrift's own folders. */
export function isSourcePath(file: string): boolean {
  return INSTRUCTION_NAME.test(file) && !file.split('/').some((segment) => UNSAFE_SEGMENT.test(segment));
}

function isRecord(value: unknown, slimFolder: string): value is AnyRecord {
  if (!isObject(value) || typeof value.source !== 'string' || !isSourcePath(value.source)) return false;
  if (!('topics' in value)) {
    return (
      typeof value.fingerprints === 'string' &&
      isEncoding(value.encoding ?? 'utf-8') &&
      /^\s*$/.test(String(value.ending ?? ''))
    );
  }
  const isTopic = (topic: unknown): boolean => {
    const { dir, base } = path.posix.parse(isObject(topic) ? String(topic.path) : '');
    return dir === topicsFolder(slimFolder) && isTopicName(base);
  };
  return Array.isArray(value.topics) && value.topics.every(isTopic);
}

export function damagedRecord(file: string): ThriftError {
  return new ThriftError(
    'slim_record_damaged',
    `${file} is damaged, or names a path that slim would never write. Restore it from git, or delete it: ` +
      '--undo still brings back every line.',
  );
}

/** @param folder the absolute path of the folder that holds `.thrift`. Empty if nothing was slimmed there. */
export function readRecords(folder: string, slimFolder: string): AnyRecord[] {
  const file = path.join(folder, recordPath(slimFolder));
  const text = readTextFile(guarded(folder, file), MAX_RECORD_BYTES)?.text;
  if (text === undefined) return [];
  const { version, files } = parseJsonObject(text) ?? {};
  if (isCount(version) && version > RECORD_VERSION) {
    throw new ThriftError('slim_record_newer', `${file} was written by a newer Thrift. Update Thrift to use it.`);
  }
  if (!version || !Array.isArray(files) || !files.every((one) => isRecord(one, slimFolder))) throw damagedRecord(file);
  return files;
}

/** A file that has only records of version 1 stays readable to the release that wrote them. */
export function renderRecords(files: readonly AnyRecord[]): string {
  const version = files.every(isFirstVersion) ? 1 : RECORD_VERSION;
  const sorted = files.toSorted((one, other) => (one.source < other.source ? -1 : 1));
  return `${JSON.stringify({ version, files: sorted }, undefined, 2)}\n`;
}
