import path from 'node:path';
import { ThriftError } from '../base/errors.js';
import { realPath, statOrNothing } from '../disk/files.js';
import { portablePath } from '../disk/paths.js';
import { damagedRecord, isSourcePath, recordPath, SHELVES, type SlimRecord } from '../topics/record.js';
import { isBlank } from './layout.js';
import { changeLinks } from './links.js';
import { isOrigins, type Origins } from './origins.js';
import type { Project } from './project.js';
import { restore, type Whole } from './restore.js';
import { readLines } from './trace.js';

/** An instruction file as it stands, with whatever an earlier slim left. */
export interface FileState {
  source: string;
  /** The file itself: the core, if it is slimmed. */
  bytes: Buffer;
  isSlimmed: boolean;
  /** The file in one piece. */
  whole: Whole;
  record?: SlimRecord;
  /** The topics that hold nothing which `whole` lacks. */
  topics: { path: string; text: string }[];
  /** A copy of the slimmed file, whose index names the same topics. It still needs them. */
  sharer?: string;
  notes: string[];
}

const withoutLinks = (line: string): string => changeLinks(line, () => '');
const linesOf = (text: string): string[] =>
  text
    .split('\n')
    .filter((line) => !isBlank(line))
    .map(withoutLinks);

/** A file that was renamed or copied is still known by the topics that its index names. */
function findRecord(
  records: readonly SlimRecord[],
  source: string,
  indexed: readonly string[],
): SlimRecord | undefined {
  const named = records.filter(({ topics }) => topics.some((topic) => indexed.includes(topic.path)));
  const isOwn = (record: SlimRecord): boolean => record.source === source;
  return named.find(isOwn) ?? named[0] ?? records.find(isOwn);
}

function originsOf(project: Project, record: SlimRecord | undefined): Origins | undefined {
  if (!record) return undefined;
  if (isOrigins(record.origins, record.topics.length)) return record.origins;
  const isShared = project.records(SHELVES.shared).some(({ source }) => source === record.source);
  throw damagedRecord(path.join(project.root, recordPath(isShared ? SHELVES.shared : SHELVES.private)));
}

function findSharer(
  project: Project,
  source: string,
  paths: readonly string[],
  files: readonly string[],
): string | undefined {
  const namesOne = (file: string): boolean =>
    readLines(project.read(file)?.text ?? '').indexedTopics.some((topic) => paths.includes(topic));
  return (paths.length > 0 ? [...new Set(files)] : [])
    .filter((file) => statOrNothing(file)?.isFile())
    .map((file) => portablePath(project.root, file))
    .find((file) => file !== source && isSourcePath(file) && namesOne(file));
}

/** @param neighbours the real paths of the project's other instruction files. */
export function readState(project: Project, source: string, neighbours: readonly string[]): FileState {
  const core = project.read(source);
  if (!core) throw new ThriftError('read_failed', `Cannot read ${source}: it does not exist. Check the path.`);
  const bytes = project.readBytes(source);
  const { indexedTopics } = readLines(core.text);
  const record = findRecord(project.records(), source, indexedTopics);
  const paths = [...new Set([...(record?.topics.map((topic) => topic.path) ?? []), ...indexedTopics])];
  const owner = record ? [realPath(path.join(project.root, record.source))] : [];
  const sharer = findSharer(project, source, paths, [...owner, ...neighbours]);
  const asItIs = {
    source,
    bytes,
    isSlimmed: false,
    whole: { bytes, places: new Map(), editedLines: 0 },
    record,
    sharer,
  };
  if (sharer && indexedTopics.length === 0) return { ...asItIs, topics: [], notes: [] };

  const pieces = paths.map((file) => {
    const text = project.read(file)?.text;
    if (text !== undefined || !indexedTopics.includes(file))
      return { path: file, text: text ?? '', exists: text !== undefined };
    throw new ThriftError(
      'slim_topic_missing',
      `${source} lists ${file}, which does not exist. Restore it from git. If you meant to drop it, delete its line from the index too.`,
    );
  });
  const topics = pieces.filter(({ exists }) => exists);

  // Without an index, either the file is whole and the topics are left over, or only the index was deleted.
  const present = new Set(linesOf(core.text));
  const topicLines = topics.flatMap(({ text }) => linesOf(text));
  const isTextAway = topicLines.filter((line) => !present.has(line)).length * 2 > topicLines.length;
  if (indexedTopics.length > 0 || isTextAway) {
    const whole = restore({ source, core, topics: pieces, origins: originsOf(project, record) });
    const notes = record
      ? []
      : [`There is no record of where the topics of ${source} came from, so they count as its end.`];
    if (indexedTopics.length === 0) notes.push(`${source} has lost its index, so agents no longer find its topics.`);
    return { ...asItIs, isSlimmed: true, whole, topics, notes };
  }

  const spare = topics.filter(({ text }) => linesOf(text).every((line) => present.has(line)));
  const notes = topics
    .filter((topic) => !spare.includes(topic))
    .map(
      (topic) => `${topic.path} is left from an earlier slim and has lines that ${source} lacks. Merge or delete it.`,
    );
  return { ...asItIs, topics: spare, notes };
}
