// slim.json arrives with a cloned repository, so nothing in it is trusted until it has passed these checks.
import path from 'node:path';
import { ThriftError } from '../base/errors.js';
import { isCount, isObject, parseJsonObject } from '../base/values.js';
import { MAX_SOURCE_BYTES, readTextFile } from '../disk/files.js';

export const RECORD_VERSION = 1;

/** Where topics and their record are kept, from the project's root. The private shelf ignores itself in git. */
export const SHELVES = { shared: '.thrift', private: '.thrift/local' } as const;
export type Shelf = (typeof SHELVES)[keyof typeof SHELVES];

export interface TopicRecord {
  /** From the project's root, with forward slashes. */
  path: string;
  headings: string[];
  tokens: number;
  /** Its length as written, by which an edit is noticed without counting tokens. */
  characters: number;
}

/** One slimmed file. */
export interface SlimRecord {
  source: string;
  /** What left the text that the client loads. */
  movedTokens: number;
  indexTokens: number;
  topics: TopicRecord[];
  /** How to put the file together again. Only `slim` reads it, and checks it then. */
  origins: unknown;
}

const MAX_RECORD_BYTES = 16 * MAX_SOURCE_BYTES;
const TOPIC_NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]*\.md$/u;
const INSTRUCTION_NAME = /\.(md|mdc|mdx|markdown|txt|[a-z]+rules)$/i;
/** Windows drops a trailing dot or space, and knows `.git` as `git~1` too. */
const UNSAFE_SEGMENT = /^$|[. ]$|[\\:\0]|^(\.git|git~\d+|\.thrift)$/i;

export const recordPath = (shelf: Shelf): string => `${shelf}/slim.json`;
export const topicsFolder = (shelf: Shelf): string => `${shelf}/topics`;
export const isPrivateName = (file: string): boolean => /\.(local|override)\.md$/i.test(file);

export function isTopicPath(file: string): boolean {
  const { dir, base } = path.posix.parse(file);
  return TOPIC_NAME.test(base) && Object.values(SHELVES).some((shelf) => dir === topicsFolder(shelf));
}

/** A Markdown or rules file below the project's root, and outside git's and Thrift's own folders. */
export function isSourcePath(file: string): boolean {
  return INSTRUCTION_NAME.test(file) && !file.split('/').some((segment) => UNSAFE_SEGMENT.test(segment));
}

function isTopicRecord(value: unknown): value is TopicRecord {
  if (!isObject(value) || typeof value.path !== 'string' || !isTopicPath(value.path)) return false;
  const hasHeadings = Array.isArray(value.headings) && value.headings.every((title) => typeof title === 'string');
  return hasHeadings && isCount(value.tokens) && isCount(value.characters);
}

function isSlimRecord(value: unknown): value is SlimRecord {
  if (!isObject(value) || typeof value.source !== 'string' || !isSourcePath(value.source)) return false;
  const hasTopics = Array.isArray(value.topics) && value.topics.every(isTopicRecord);
  return hasTopics && isCount(value.movedTokens) && isCount(value.indexTokens);
}

export function damagedRecord(file: string): ThriftError {
  return new ThriftError(
    'slim_record_damaged',
    `${file} is damaged, or names a path that slim would never write. Restore it from git. ` +
      'Or delete it: --undo then puts the topics at the end of their file instead of in their old places.',
  );
}

/** Empty if nothing was slimmed to this shelf. */
export function readRecords(root: string, shelf: Shelf): SlimRecord[] {
  const file = path.join(root, recordPath(shelf));
  const text = readTextFile(file, MAX_RECORD_BYTES)?.text;
  if (text === undefined) return [];
  const { version, files } = parseJsonObject(text) ?? {};
  if (isCount(version) && version > RECORD_VERSION) {
    throw new ThriftError('slim_record_newer', `${file} was written by a newer Thrift. Update Thrift to use it.`);
  }
  if (version !== RECORD_VERSION || !Array.isArray(files) || !files.every(isSlimRecord)) throw damagedRecord(file);
  const isOnShelf = (topic: TopicRecord): boolean => topic.path.startsWith(`${topicsFolder(shelf)}/`);
  if (!files.every(({ topics }) => topics.every(isOnShelf))) throw damagedRecord(file);
  return files;
}
