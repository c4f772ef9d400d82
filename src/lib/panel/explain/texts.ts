// The text that a row sent. Only text that can be shown to be the same is given: never today's for an edited one.
import path from 'node:path';
import { hashOf, type Match, topicText } from '../../accounting/meter/grounds.js';
import type { ReadRow } from '../../accounting/meter/read-rows.js';
import { statOrNothing } from '../../disk/files.js';
import { decodeLines, stretchesOf, withLineLog } from '../../disk/line-log.js';
import { parseLine } from '../../memory/store/entries.js';
import { MAX_MEMORY_CHARACTERS, type MemoryRecord, toRecord } from '../../memory/store/record.js';
import { fileOfPiece } from '../../text/piece-id.js';
import { textOrNothing } from '../../topics/slimmed.js';
import { readTopicFile } from '../../topics/topic-file.js';
import type { PieceView } from '../views.js';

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

function projectFile({ project }: ReadRow, name: string): string | undefined {
  const file = project && path.resolve(project.path, name);
  const stats = file ? statOrNothing(file) : undefined;
  return file && stats?.isFile() && stats.size <= MAX_FILE_BYTES ? textOrNothing(file, project?.path) : undefined;
}

export function linesText(id: string, { hash }: Match, row: ReadRow): Found {
  if (hash === undefined) return {};
  const lines = projectFile(row, fileOfPiece(id) ?? id)?.split('\n') ?? [];
  const [from = 0, to = 0] = id
    .slice(id.lastIndexOf(':') + 1)
    .split('-')
    .map(Number);
  const text = lines.slice(from - 1, to).join('\n');
  return hashOf(text) === hash ? { text, matchedIn: text } : { since: 'file-changed' };
}

export function topicFileText(name: string, { hash }: Match, row: ReadRow): Found {
  if (hash === undefined) return {};
  const topic = readTopicFile(projectFile(row, name) ?? '');
  return hashOf(topicText(topic)) === hash
    ? { text: topic.text, matchedIn: topicText(topic) }
    : { since: 'file-changed' };
}
