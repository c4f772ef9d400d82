// A project's transcripts, and what each tells. It uses no cache, so hooks can afford it.
import fs from 'node:fs';
import { fileError } from '../base/errors.js';
import { isObject, parseJsonObject } from '../base/values.js';
import type { ClientWith, Site } from '../clients/client.js';
import type {
  Contents,
  SessionEvent,
  StartEvent,
  TranscriptFile,
  TranscriptRecord,
} from '../clients/contents-format.js';
import { listAt } from '../clients/settings.js';
import { realPath, statOrNothing } from '../disk/files.js';
import { worktreesOf } from '../disk/git.js';
import { linesFrom } from '../disk/lines.js';
import { isInside } from '../disk/paths.js';

export type Recorder = ClientWith<'history'>;

export interface Session {
  id: string;
  /** When it was last written to. */
  at: number;
  /** Its own transcript first, and then its sub-agents'. */
  files: TranscriptFile[];
}

const CLOSING_BRACE = 0x7d;

export interface ReadRecord {
  /** Undefined for a line that cannot be read. */
  record?: TranscriptRecord;
  endBytes: number;
}

/**
 * An older transcript is one document with a list of messages, and is always read whole.
 * @param withoutBulk is asked about each whole line. One that it leaves unreadable is read whole.
 */
export function* recordsOf(
  file: string,
  fromBytes: number,
  withoutBulk?: Contents['withoutBulk'],
): Generator<ReadRecord> {
  if (file.endsWith('.json')) {
    const whole = parseJsonObject(fs.readFileSync(file, 'utf8').trim());
    const records = whole ? listAt(whole, 'messages').filter(isObject) : [undefined];
    yield* records.map((record) => ({ record, endBytes: 0 }));
    return;
  }
  const overlong: ReadRecord[] = [];
  for (const { bytes, endBytes } of linesFrom(file, fromBytes, () => overlong.push({ endBytes: 0 }))) {
    if (overlong.length > 0) yield* overlong.splice(0);
    const short = bytes.at(-1) === CLOSING_BRACE ? withoutBulk?.(bytes) : undefined;
    if (short === '') continue;
    const record = short && parseJsonObject(short);
    const json = record ? '' : bytes.toString().trim();
    if (record || json) yield { record: record || parseJsonObject(json), endBytes };
  }
  yield* overlong;
}

/** The events of a transcript's own context, with one `usage` for each request. Throws if the file cannot be read. */
export function* readTranscript(client: Recorder, file: TranscriptFile): Generator<SessionEvent> {
  const { contents } = client.history;
  const parser = contents.open();
  const ids = new Set<string>();
  for (const { record } of recordsOf(file.path, 0, contents.withoutBulk)) {
    for (const event of record ? parser.eventsOf(record) : []) {
      if (event.agent || (event.kind === 'usage' && (event.purpose || ids.has(event.id ?? '')))) continue;
      if (event.kind === 'usage' && event.id) ids.add(event.id);
      yield event;
    }
  }
}

/** The repository, its other working trees and the working folder. Sessions started below them count too. */
export function projectFolders({ gitRoot, mainRoot, cwd }: Site): string[] {
  return [...new Set([gitRoot ?? cwd, mainRoot ?? cwd, ...(gitRoot ? worktreesOf(gitRoot) : []), cwd])];
}

/** What the transcript's first records tell. */
export function startOf(client: Recorder, file: TranscriptFile): StartEvent | undefined {
  if (file.startFolder) return undefined;
  for (const event of readTranscript(client, file)) {
    if (event.kind === 'usage') break;
    if (event.kind === 'start') return event;
  }
  return undefined;
}

export function withStart(file: TranscriptFile, start: StartEvent | undefined): TranscriptFile {
  if (!start) return { ...file };
  const { folder: startFolder, at: startedAt, sessionId = file.sessionId } = start;
  return { ...file, startFolder, startedAt, sessionId, agentType: file.agentType ?? start.agentType };
}

export function isOfProject({ history }: Recorder, file: TranscriptFile, folders: readonly string[]): boolean {
  const { startFolder: start } = file;
  const isOurs = (folder: string): boolean => folders.some((ours) => isInside(ours, folder));
  if (start !== undefined && (isOurs(start) || isOurs(realPath(start)))) return true;
  return history.isFiledUnder?.(file, folders, start) ?? false;
}

/** Those of the sessions started in the project or below it, and of their sub-agents. */
export function projectTranscripts(client: Recorder, site: Site): TranscriptFile[] {
  const folders = projectFolders(site);
  return client.history.find(site, folders).flatMap((found) => {
    try {
      return [withStart(found, startOf(client, found))].filter((file) => isOfProject(client, file, folders));
    } catch (error) {
      site.disk.warnings.add(fileError('read', found.path, error).message);
      return [];
    }
  });
}

/** The project's sessions, the latest first. */
export function projectSessions(client: Recorder, site: Site): Session[] {
  const sessions = new Map<string, Session>();
  for (const file of projectTranscripts(client, site)) {
    const session = sessions.get(file.sessionId) ?? { id: file.sessionId, at: 0, files: [] };
    sessions.set(session.id, session);
    session.files[file.agentType ? 'push' : 'unshift'](file);
    session.at = Math.max(session.at, statOrNothing(file.path)?.mtimeMs ?? 0);
  }
  return [...sessions.values()].sort((a, b) => b.at - a.at);
}
