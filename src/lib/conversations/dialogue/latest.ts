// Picks the conversation that the user means.
import { fileError, ThriftError } from '../../base/errors.js';
import type { Site } from '../../clients/client.js';
import { withoutPastes } from '../../clients/said-format.js';
import { preview } from '../../text/display.js';
import { maskSecrets } from '../../text/secrets.js';
import { type Detail, type Dialogue, entriesOf, isRequest } from './dialogue.js';
import { isSameSession, type Listed, projectSources, speakers, type Wanted } from './find.js';
import { hasDialogue, readDialogue, readOwnDialogue } from './read.js';

export interface Chosen {
  source: Listed;
  dialogue: Dialogue;
}

export interface Summary {
  client: string;
  sessionId: string;
  /** When it was last written to, in ISO 8601. */
  lastActive: string;
  messageCount: number;
  /** The start of its first message. */
  title: string;
}

function reading<Result>(source: Listed, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw fileError('read', source.path, error);
  }
}

/** The latest in which something was said. */
export function latestDialogue(site: Site, wanted: Wanted & { except?: string }, detail: Detail): Chosen | undefined {
  for (const source of projectSources(site, wanted)) {
    if (wanted.except && isSameSession(source.sessionId, wanted.except)) continue;
    const dialogue = reading(source, () => readDialogue(source, { ...detail, site }));
    if (hasDialogue(dialogue)) return { source, dialogue };
  }
  return undefined;
}

export function noConversation(site: Site, sessionId?: string): ThriftError {
  const names = speakers().map(({ name }) => name);
  const message = sessionId
    ? `No conversation of this project has an id that starts with "${sessionId}". "thrift handoff --list" shows them.`
    : `${site.gitRoot ?? site.cwd} has no earlier conversation in ${names.join(', ')}. Run this in the folder where you worked.`;
  return new ThriftError('no_conversation', message);
}

/** The latest first. */
export function listConversations(site: Site, wanted: Wanted, limit: number): Summary[] {
  const summaries: Summary[] = [];
  for (const source of projectSources(site, wanted)) {
    if (summaries.length >= limit) break;
    if (summaries.some(({ sessionId }) => sessionId === source.sessionId)) continue;
    const dialogue = reading(source, () => readOwnDialogue(source, { site }));
    if (!hasDialogue(dialogue)) continue;
    const messages = dialogue.entries.filter(isRequest);
    const [first] = [...entriesOf(dialogue, 'plan'), ...messages];
    summaries.push({
      client: source.client.id,
      sessionId: source.sessionId,
      lastActive: new Date(source.at).toISOString(),
      messageCount: messages.length,
      title: preview(maskSecrets(preview(withoutPastes(first?.text ?? ''), 400)), 60),
    });
  }
  return summaries;
}
