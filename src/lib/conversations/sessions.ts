// The way in for all who read whole transcripts: which belong to a project, and what each tells.
import fs from 'node:fs';
import { fileError } from '../base/errors.js';
import { isObject, parseJsonObject } from '../base/values.js';
import type { ClientWith, Site } from '../clients/client.js';
import type { SessionEvent, TranscriptFile, TranscriptRecord } from '../clients/contents-format.js';
import { listAt } from '../clients/settings.js';
import type { Usage } from '../clients/transcript-format.js';
import { realPath, statOrNothing } from '../disk/files.js';
import { worktreesOf } from '../disk/git.js';
import { linesForwards } from '../disk/lines.js';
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
const TORN: SessionEvent = { kind: 'skipped', why: 'torn' };
const REPEATED: SessionEvent = { kind: 'skipped', why: 'repeated' };

/** Undefined stands for a line that cannot be read. An older transcript is one document with a list of messages. */
function* recordsOf(file: string, ignoredStart = ''): Generator<TranscriptRecord | undefined> {
  if (file.endsWith('.json')) {
    const whole = parseJsonObject(fs.readFileSync(file, 'utf8').trim());
    yield* whole ? listAt(whole, 'messages').filter(isObject) : [undefined];
    return;
  }
  let overlong = 0;
  for (const line of linesForwards(file, () => overlong++)) {
    const isIgnored = ignoredStart && line.toString('latin1', 0, ignoredStart.length) === ignoredStart;
    const json = isIgnored && line.at(-1) === CLOSING_BRACE ? '' : line.toString().trim();
    if (json) yield parseJsonObject(json);
  }
  yield* Array<undefined>(overlong);
}

/**
 * A transcript's events in order, with one `usage` for each request. A fork's transcript repeats its parent's
 * requests, under the same ids. Throws if the file cannot be read.
 */
export function* readTranscript({ history: { contents } }: Recorder, file: TranscriptFile): Generator<SessionEvent> {
  const parse = contents.open();
  // A request may be recorded again with its final counts, so it and what follows wait for the next one.
  let request: Usage | undefined;
  let waiting: SessionEvent[] = [];
  const ready: SessionEvent[] = [];
  const ids = new Set<string | undefined>();
  const take = (event: SessionEvent): void => {
    if (event.kind !== 'usage') {
      (request && !event.isRecordedLate ? waiting : ready).push(event);
    } else if (event.id !== undefined && ids.has(event.id)) {
      if (event.id === request?.id && event.billed.output > request.billed.output) Object.assign(request, event);
      ready.push(REPEATED);
    } else {
      ids.add(event.id);
      for (const earlier of waiting) ready.push(earlier);
      [request, waiting] = [event, [event]];
    }
  };
  for (const record of recordsOf(file.path, contents.ignoredStart)) {
    for (const event of record ? parse(record) : [TORN]) take(event);
    if (ready.length > 0) yield* ready.splice(0);
  }
  for (const event of parse(undefined)) take(event);
  yield* ready;
  yield* waiting;
}

/** The repository, its other working trees and the working folder. Sessions started below them count too. */
export function projectFolders({ gitRoot, mainRoot, cwd }: Site): string[] {
  return [...new Set([gitRoot ?? cwd, mainRoot ?? cwd, ...(gitRoot ? worktreesOf(gitRoot) : []), cwd])];
}

/** Adds what only the transcript's first records tell. */
export function withStart(client: Recorder, file: TranscriptFile): TranscriptFile {
  if (file.startFolder) return file;
  const parse = client.history.contents.open();
  for (const record of recordsOf(file.path, client.history.contents.ignoredStart)) {
    for (const event of record ? parse(record) : []) {
      if (event.kind === 'usage') return file;
      if (event.kind !== 'start') continue;
      const agentType = file.agentType ?? (event.isSubAgent ? 'unknown' : undefined);
      const { folder: startFolder, at: startedAt, sessionId = file.sessionId } = event;
      return { ...file, startFolder, startedAt, sessionId, agentType };
    }
  }
  return file;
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
      return [withStart(client, found)].filter((file) => isOfProject(client, file, folders));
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
