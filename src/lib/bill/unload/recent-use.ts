// What a project's recent sessions were offered, and what they used.
import path from 'node:path';
import { fileError } from '../../base/errors.js';
import type { Site } from '../../clients/client.js';
import { nameKey, serverOf } from '../../clients/contents-format.js';
import type { Target } from '../../clients/standing-format.js';
import { type Recorder, readTranscript, type Session } from '../../conversations/sessions.js';
import { statOrNothing } from '../../disk/files.js';

type Family = 'skill' | 'agent' | 'mcp';

const RECENT_MS = 30 * 24 * 60 * 60 * 1000;

const familyOf = (kind: string): Family => (kind.startsWith('mcp') ? 'mcp' : kind === 'agent' ? 'agent' : 'skill');
const keyOf = (kind: string, name: string): string => `${familyOf(kind)} ${nameKey(name)}`;

export class RecentUse {
  /** Those that made a request. */
  readonly sessions: { startedAt: number; listed: Set<string> }[] = [];
  readonly #used = new Set<string>();

  /** Reads the sessions of the last 30 days, and older ones until there are `minSessions`. The latest comes first. */
  constructor(
    private readonly site: Site,
    private readonly client: Recorder,
    all: readonly Session[],
    minSessions: number,
  ) {
    for (const session of all) {
      if (this.sessions.length >= minSessions && session.at < Date.now() - RECENT_MS) break;
      this.#read(session);
    }
  }

  /** In doubt it is used: a skill that is opened as a file goes by its folder's name, and a server's may be cut. */
  isUsed({ kind, name, path: file }: Target): boolean {
    const names = [name, name.replace(/.*:/, '')];
    if (kind === 'skill') names.push(path.basename(path.dirname(file)));
    if (kind === 'mcp') names.push(name.replace(/_.*/, ''), name.replace(/__.*/, ''));
    return names.some((one) => this.#used.has(keyOf(kind, one)));
  }

  /** Where a transcript does not list what was on offer, the age of the file that declares it must tell. */
  sessionsOffered({ kind, name, path: file }: Target): number {
    const isListedKind = this.client.standing?.recordsListsOf?.includes(familyOf(kind));
    const changedAt = statOrNothing(file)?.mtimeMs ?? Number.POSITIVE_INFINITY;
    return this.sessions.filter(
      ({ startedAt, listed }) =>
        listed.has(keyOf(kind, name)) || (!(isListedKind && listed.size > 0) && changedAt < startedAt),
    ).length;
  }

  #read({ at, files }: Session): void {
    const listed = new Set<string>();
    let startedAt: number | undefined;
    for (const file of files) {
      try {
        for (const event of readTranscript(this.client, file)) {
          if (event.kind === 'usage' && !file.agentType) startedAt ??= event.at ?? at;
          // A skill's alias follows its name in brackets.
          if (event.kind === 'listing') listed.add(keyOf(event.of, event.name.replace(/ \(.*/, '')));
          if (event.kind !== 'use') continue;
          // A server's prompt is typed like a command.
          const server = serverOf(event.name);
          this.#used.add(server ? keyOf('mcp', server) : keyOf(event.of, event.name));
        }
      } catch (error) {
        this.site.disk.warnings.add(fileError('read', file.path, error).message);
      }
    }
    if (startedAt !== undefined) this.sessions.push({ startedAt, listed });
  }
}
