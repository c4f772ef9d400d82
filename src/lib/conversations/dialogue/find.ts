// Which conversations a project has, in the clients whose transcripts Thrift can read.
import path from 'node:path';
import type { ClientWith, Site } from '../../clients/client.js';
import type { TranscriptFile } from '../../clients/contents-format.js';
import { CLIENTS } from '../../clients/registry.js';
import { statOrNothing } from '../../disk/files.js';
import { isOfProject, projectFolders, startOf, withStart } from '../sessions.js';

export type Speaker = ClientWith<'history' | 'said'>;

export interface Source {
  client: Speaker;
  path: string;
  sessionId: string;
}

export interface Listed extends Source {
  /** When it was last written to. */
  at: number;
}

export interface Wanted {
  client?: string;
  /** A session's id, or its start. */
  sessionId?: string;
  since?: number;
}

export const speakers = (): Speaker[] =>
  CLIENTS.filter((client): client is Speaker => !!client.history && !!client.said);

export const findSpeaker = (id: string): Speaker | undefined => speakers().find((client) => client.id === id);

/** Gemini CLI's files name only the start of an id. */
export const isSameSession = (a: string, b: string): boolean => a.startsWith(b) || b.startsWith(a);

function startedHere(client: Speaker, found: TranscriptFile, folders: readonly string[]): TranscriptFile | undefined {
  try {
    const file = withStart(found, startOf(client, found));
    return !file.agentType && isOfProject(client, file, folders) ? file : undefined;
  } catch {
    // One that cannot be read has nothing to hand on.
    return undefined;
  }
}

/** The latest first, without sub-agents'. Each is opened only when it is asked for. */
export function* projectSources(
  site: Site,
  { client: clientId, sessionId, since = 0 }: Wanted = {},
): Generator<Listed> {
  const folders = projectFolders(site);
  const isNamed = (file: TranscriptFile): boolean =>
    !sessionId || file.sessionId.includes(sessionId) || sessionId.startsWith(file.sessionId);
  const candidates = speakers()
    .filter(({ id }) => id === (clientId ?? id))
    .flatMap((client) => client.history.find(site, folders).map((file) => ({ client, file })))
    .filter(({ file }) => isNamed(file) && !path.dirname(file.path).includes(`${file.sessionId}${path.sep}`))
    .map((found) => ({ ...found, at: statOrNothing(found.file.path)?.mtimeMs ?? -1 }))
    .filter(({ at }) => at >= since)
    .sort((a, b) => b.at - a.at);
  for (const { client, file: found, at } of candidates) {
    const file = startedHere(client, found, folders);
    if (file && (!sessionId || isSameSession(file.sessionId, sessionId)))
      yield { client, path: file.path, sessionId: file.sessionId, at };
  }
}

/** The transcript whose beginning another carries on. */
export function baseFile(site: Site, { client, path: own }: Source, id: string): string | undefined {
  const files = client.history.find(site, projectFolders(site)).map((file) => file.path);
  return files.find((file) => file !== own && path.basename(file).includes(`${id}.`));
}
