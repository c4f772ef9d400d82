// The text that a row sent. Only text that can be shown to be the same is given: never today's for an edited one.
import path from 'node:path';
import { hashOf, type Match, type MeteredTopic, topicText } from '../../accounting/meter/grounds.js';
import type { ReadRow } from '../../accounting/meter/read-rows.js';
import { statOrNothing } from '../../disk/files.js';
import { decodeLines, stretchesOf, withLineLog } from '../../disk/line-log.js';
import { parseLine } from '../../memory/store/entries.js';
import { MAX_MEMORY_CHARACTERS, type MemoryRecord, toRecord } from '../../memory/store/record.js';
import { fileOfPiece } from '../../text/piece-id.js';
import { textOrNothing } from '../../topics/slimmed.js';
import { readTopicFile } from '../../topics/topic-file.js';
import type { PieceView } from '../views.js';
import { movedTopic } from './moved-topics.js';

export interface Found extends Pick<PieceView, 'text' | 'since'> {
  /** What the row's word places refer to. */
  matchedIn?: string;
}

const MAX_FILE_BYTES = 4 * 1024 * 1024;

/** Whether it certainly still has the text that the row sent. Of a memory sent in pieces, only the time can tell. */
export function isUnchanged(record: MemoryRecord, { at, pieces }: ReadRow): boolean {
  const hash = pieces?.find(({ id }) => id === record.id)?.hash;
  return hash === undefined || record.text.length > MAX_MEMORY_CHARACTERS
    ? record.updatedAt <= at
    : hash === hashOf(record.text);
}

/** Every version of these memories that the log still has, oldest first. */
export function versionsOf(storePath: string | undefined, ids: readonly string[]): MemoryRecord[] {
  const written = ids.map((id) => JSON.stringify(id));
  const versions: MemoryRecord[] = [];
  if (storePath === undefined || ids.length === 0) return versions;
  withLineLog(storePath, (log) => {
    for (const { bytes } of stretchesOf(log, 0)) {
      if (!written.some((id) => bytes.includes(id))) continue;
      const lines = decodeLines(bytes).filter((line) => written.some((id) => line.includes(id)));
      for (const entry of lines.flatMap((line) => parseLine(line).entries))
        if (entry.op === 'put' && ids.includes(entry.id)) versions.push(toRecord(entry.record));
    }
  });
  return versions;
}

/** What the owner deleted is not brought back from the log. */
export function storedText(record: MemoryRecord | undefined, versions: readonly MemoryRecord[], row: ReadRow): Found {
  if (!record) return { since: 'deleted' };
  const sent = [...versions, record].findLast((version) => version.id === record.id && isUnchanged(version, row));
  const matchedIn = sent && sent.text.length <= MAX_MEMORY_CHARACTERS ? sent.text : undefined;
  return { text: sent?.text, matchedIn, since: sent?.text === record.text ? undefined : 'edited' };
}

/** The file as each of the project's checkouts has it. */
function projectFiles(roots: readonly string[], name: string): string[] {
  return roots.flatMap((root) => {
    const file = path.resolve(root, name);
    const stats = statOrNothing(file);
    return (stats?.isFile() && stats.size <= MAX_FILE_BYTES && textOrNothing(file, root)) || [];
  });
}

export function linesText(id: string, { hash }: Match, roots: readonly string[]): Found {
  if (hash === undefined) return {};
  const [from = 0, to = 0] = id
    .slice(id.lastIndexOf(':') + 1)
    .split('-')
    .map(Number);
  const text = projectFiles(roots, fileOfPiece(id) ?? id)
    .map((content) =>
      content
        .split('\n')
        .slice(from - 1, to)
        .join('\n'),
    )
    .find((lines) => hashOf(lines) === hash);
  return text === undefined ? { since: 'file-changed' } : { text, matchedIn: text };
}

export function topicFileText({ path: name, hash, textHash }: MeteredTopic, roots: readonly string[]): Found {
  if (hash === undefined) return {};
  const topics = projectFiles(roots, name).map((content) => readTopicFile(content));
  const topic = topics.find((each) => hashOf(topicText(each)) === hash);
  if (topic) return { text: topic.text, matchedIn: topicText(topic) };
  const moved = roots.map((root) => movedTopic(root, name, textHash ?? hash)).find(Boolean);
  return moved ? { text: moved.text, matchedIn: moved.text, since: 'moved' } : { since: 'file-changed' };
}
