// An instruction file as it stands, with whatever an earlier slim left.

import path from 'node:path';
import { ThriftError } from '../base/errors.js';
import { statOrNothing } from '../disk/files.js';
import { portablePath } from '../disk/paths.js';
import { withoutDirectives } from '../text/directives.js';
import { type DecodedText, decodeText, type Encoding } from '../text/encoding.js';
import { isBlank } from '../text/markdown.js';
import { type AnyRecord, isFirstVersion, isSourcePath, SLIM_FOLDERS } from '../topics/record.js';
import { readSlimmed, textOrNothing } from '../topics/slimmed.js';
import { readTopicFile } from '../topics/topic-file.js';
import type { TopicIndex } from '../topics/topic-index.js';
import { fingerprintOf, unpackFingerprints } from './fingerprints.js';
import { changeLinks } from './layout/links.js';
import type { Project, SlimFolder } from './project.js';

export interface TopicText {
  /** From the project's root. */
  path: string;
  text: string;
}

export interface FileState {
  source: string;
  /** The file itself: the core, if it is slimmed. */
  bytes: Buffer;
  core: DecodedText;
  isSlimmed: boolean;
  index?: TopicIndex;
  /** Where its topics and its record are, if it has any. */
  place: SlimFolder;
  record?: AnyRecord;
  /** The topics that hold text of the file. */
  topics: TopicText[];
  /** Topics of an earlier slim that hold nothing which the file lacks. */
  spare: string[];
  /** A copy of the slimmed file, whose index names the same topics. It still needs them. */
  sharer?: string;
  notes: string[];
}

const textLinesOf = (text: string): string[] =>
  withoutDirectives(text)
    .split('\n')
    .filter((line) => !isBlank(line))
    .map((line) => changeLinks(line, () => ''));

/** A core may be too short to show its old encoding. One that was saved as Unicode since shows that. */
export function decodeAsRecorded(bytes: Buffer, recorded: Encoding | undefined): DecodedText {
  const decoded = decodeText(bytes);
  const isUnicode = decoded.form.encoding.startsWith('utf') && bytes.some((byte) => byte > 0x7f);
  return recorded && !isUnicode ? decodeText(bytes, recorded) : decoded;
}

function listedBy(project: Project, source: string): { index?: TopicIndex; place?: SlimFolder; paths: string[] } {
  const slimmed = readSlimmed(path.join(project.root, source), project.root);
  if (!slimmed) return { paths: [] };
  const place = { folder: portablePath(project.root, slimmed.folder) || '.', slimFolder: slimmed.index.slimFolder };
  return { index: slimmed.index, place, paths: slimmed.topics.map(({ file }) => portablePath(project.root, file)) };
}

/** Where a file that has no index may still have a record: in its own folder, or in one above. */
function placesAround(source: string): SlimFolder[] {
  const folder = path.posix.dirname(source);
  const own = Object.values(SLIM_FOLDERS).map((slimFolder) => ({ folder, slimFolder }));
  return folder === '.' ? own : [...own, ...placesAround(folder)];
}

function sharesLines(record: AnyRecord, { text }: TopicText): boolean {
  const known = new Set(isFirstVersion(record) ? [] : unpackFingerprints(record.fingerprints));
  const lines = readTopicFile(text)
    .text.split('\n')
    .filter((line) => !isBlank(line));
  return lines.filter((line) => known.has(fingerprintOf(line))).length * 2 >= lines.length;
}

/** @param neighbours the real paths of the project's other instruction files. */
export function readState(project: Project, source: string, neighbours: readonly string[]): FileState {
  const core = project.read(source);
  if (!core) throw new ThriftError('read_failed', `Cannot read ${source}: it does not exist. Check the path.`);
  const { index, paths: listed, ...found } = listedBy(project, source);
  const sourceOf = ({ folder }: SlimFolder, record: AnyRecord): string => path.posix.join(folder, record.source);
  const place =
    found.place ??
    placesAround(source).find((one) => project.records(one).some((record) => sourceOf(one, record) === source));
  const state = { source, bytes: project.readBytes(source), core, index, notes: [] };
  if (!place)
    return { ...state, isSlimmed: false, place: placesAround(source)[0] as SlimFolder, topics: [], spare: [] };

  const records = project.records(place);
  const others = new Map(
    [...records.map((record) => sourceOf(place, record)), ...neighbours.map((file) => portablePath(project.root, file))]
      .filter((file) => file !== source && isSourcePath(file) && statOrNothing(path.join(project.root, file))?.isFile())
      .map((file) => [file, listedBy(project, file).paths]),
  );
  const isListedBy = (file: string, paths: readonly string[]): boolean =>
    !!others.get(file)?.some((one) => paths.includes(one));
  // A file that was renamed or copied is still known by the topics that its index names.
  const isInherited = (record: AnyRecord): boolean =>
    isFirstVersion(record)
      ? record.topics.some((topic) => listed.includes(topic.path))
      : index?.formatVersion === 2 &&
        (!others.get(sourceOf(place, record))?.length || isListedBy(sourceOf(place, record), listed));
  const record = records.find((one) => sourceOf(place, one) === source) ?? records.find(isInherited);

  const topics = listed.map((file): TopicText => {
    const text = project.read(file)?.text;
    if (text !== undefined) return { path: file, text };
    throw new ThriftError(
      'slim_topic_missing',
      `${source} lists ${file}, which does not exist. Restore it from git. If you meant to drop it, delete its line from the index too. If that line names no topic, move it above the index.`,
    );
  });
  const isOwn = (topic: TopicText): boolean => {
    if (record && isFirstVersion(record)) return record.topics.some((one) => one.path === topic.path);
    return readTopicFile(topic.text).hasPlace && (records.length < 2 || (!!record && sharesLines(record, topic)));
  };
  const unlisted = project
    .topicPaths(place)
    .filter((file) => file.endsWith('.md') && !listed.includes(file))
    .map((file) => ({ path: file, text: textOrNothing(project.locate(file)) ?? '' }))
    .filter(isOwn);
  const sharer = [...others.keys()].find((file) =>
    isListedBy(file, index ? listed : unlisted.map((topic) => topic.path)),
  );
  const orphans = unlisted.filter((topic) => ![...others.keys()].some((file) => isListedBy(file, [topic.path])));

  // Without an index, either the file is whole and the topics are left over, or only the index was deleted.
  const present = new Set(textLinesOf(core.text));
  const missingLinesOf = ({ text }: TopicText): string[] => textLinesOf(text).filter((line) => !present.has(line));
  const away = orphans.filter((topic) => missingLinesOf(topic).length > 0);
  const spare = orphans.filter((topic) => !away.includes(topic)).map((topic) => topic.path);
  const orphanLines = orphans.flatMap(({ text }) => textLinesOf(text));
  const isSlimmed = !!index || away.flatMap(missingLinesOf).length * 2 > orphanLines.length;
  const notes = isSlimmed
    ? (index ? away : []).map(
        (topic) =>
          `${topic.path} is not in the index of ${source}, so agents no longer find it. Slimming lists it again, unless you delete it.`,
      )
    : away.map(
        (topic) => `${topic.path} is left from an earlier slim and has lines that ${source} lacks. Merge or delete it.`,
      );
  if (isSlimmed && !index) notes.push(`${source} has lost its index, so agents no longer find its topics.`);
  const encoding = record && !isFirstVersion(record) ? record.encoding : undefined;
  return {
    ...state,
    core: decodeAsRecorded(state.bytes, encoding),
    isSlimmed,
    place,
    record,
    topics: isSlimmed ? [...topics, ...away] : [],
    spare,
    sharer,
    notes,
  };
}
