// What a project's recent sessions were offered, and what they used.
import path from 'node:path';
import { grouped } from '../../base/values.js';
import { nameKey, serverOf } from '../../clients/contents-format.js';
import type { Target } from '../../clients/standing-format.js';
import type { Conversation } from '../../conversations/conversation.js';
import type { Recorder } from '../../conversations/sessions.js';
import { statOrNothing } from '../../disk/files.js';

type Family = 'skill' | 'agent' | 'mcp';

const RECENT_MS = 30 * 24 * 60 * 60 * 1000;

const familyOf = (kind: string): Family => (kind.startsWith('mcp') ? 'mcp' : kind === 'agent' ? 'agent' : 'skill');
const keyOf = (kind: string, name: string): string => `${familyOf(kind)} ${nameKey(name)}`;

/** A session's own conversation and its sub-agents', the latest session first. */
function sessionsOf(conversations: readonly Conversation[]): { at: number; own: Conversation[] }[] {
  return [...grouped(conversations, ({ sessionId }) => sessionId).values()]
    .map((own) => ({ at: Math.max(...own.map(({ writtenAt }) => writtenAt)), own }))
    .sort((a, b) => b.at - a.at);
}

export class RecentUse {
  /** Those that made a request. */
  readonly sessions: { startedAt: number; listed: Set<string> }[] = [];
  readonly #used = new Set<string>();

  /** Reads the sessions of the last 30 days, and older ones until there are `minSessions`. */
  constructor(
    private readonly client: Recorder,
    conversations: readonly Conversation[],
    minSessions: number,
  ) {
    for (const session of sessionsOf(conversations)) {
      if (this.sessions.length >= minSessions && session.at < Date.now() - RECENT_MS) break;
      this.#read(session.own);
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

  #read(conversations: readonly Conversation[]): void {
    const listed = new Set<string>();
    let startedAt: number | undefined;
    for (const conversation of conversations) {
      const { requests, offered, used } = conversation.read();
      if (!conversation.agentType) startedAt ??= requests[0]?.at;
      // A skill's alias follows its name in brackets.
      for (const { of, name } of offered) listed.add(keyOf(of, name.replace(/ \(.*/, '')));
      for (const { of, name } of used) {
        // A server's prompt is typed like a command.
        const server = serverOf(name);
        this.#used.add(server ? keyOf('mcp', server) : keyOf(of, name));
      }
    }
    if (startedAt !== undefined) this.sessions.push({ startedAt, listed });
  }
}
