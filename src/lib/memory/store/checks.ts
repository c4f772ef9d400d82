// What may be stored. Every surface that writes a memory or a notebook comes through here.
import { ThriftError } from '../../base/errors.js';
import { formatTime, requireTime } from '../../base/time.js';
import { formatCount } from '../../text/display.js';
import { findSecret } from '../../text/secrets.js';
import { countTokens } from '../../text/tokens.js';
import { isScope, MAX_MEMORY_CHARACTERS, type MemoryRecord, SCOPES, type Scope } from './record.js';
import { cleanTags } from './tags.js';

const MAX_LABEL_CHARACTERS = 2000;

export type NewMemory = Pick<MemoryRecord, 'scope' | 'project' | 'agentId' | 'sessionId' | 'text' | 'tags' | 'cues'> & {
  pinned?: boolean;
  /** A duration, a date or `never`. */
  expires?: string;
};

export function requireText(text: unknown, maxCharacters = MAX_MEMORY_CHARACTERS): string {
  if (typeof text !== 'string' || text.trim() === '') {
    throw new ThriftError('empty_text', 'The text is empty. Give the fact to remember.');
  }
  if (text.length > maxCharacters) {
    const size = `The text has ${formatCount(text.length)} characters; the limit is ${formatCount(maxCharacters)}.`;
    throw new ThriftError('text_too_long', `${size} Split it into separate facts.`);
  }
  return text;
}

/** `override` is how the caller's surface spells the way around this check. */
export function refuseSecrets(text: string, override: string): void {
  const secret = findSecret(text);
  if (!secret) return;
  const advice = `Say where the secret is kept instead, or use ${override} if it is not one.`;
  throw new ThriftError('likely_secret', `The text seems to hold ${secret}, so it was not stored. ${advice}`);
}

export function requireScope(scope: unknown): Scope {
  if (isScope(scope)) return scope;
  throw new ThriftError('invalid_scope', `Unknown scope ${JSON.stringify(scope)}. Use one of: ${SCOPES.join(', ')}.`);
}

/** Null for `never`. */
export function requireExpiry(expires: unknown, now: number): number | null {
  if (typeof expires === 'string' && /^\s*never\s*$/i.test(expires)) return null;
  const at = requireTime('The expiry', expires, 'after', now);
  if (at > now) return at;
  throw new ThriftError('invalid_time', `The expiry, ${formatTime(at)}, has passed already. Give a later one.`);
}

export function requireOwner({ scope, project, agentId, sessionId }: Omit<NewMemory, 'text'>): void {
  if (requireScope(scope) === 'agent' && !agentId?.trim()) {
    throw new ThriftError(
      'missing_agent_id',
      'Scope "agent" needs an agent id. Give --agent-id (agentId in a tool call).',
    );
  }
  if (scope === 'session' && !sessionId?.trim()) {
    throw new ThriftError(
      'missing_session_id',
      'Scope "session" needs a session id. Give --session-id (sessionId in a tool call).',
    );
  }
  if (scope === 'project' && !project) {
    throw new ThriftError(
      'missing_project',
      'Scope "project" needs a project. Give the store a projectRoot, or use scope "org".',
    );
  }
}

export function createRecord(memory: NewMemory, now: number): MemoryRecord {
  const { scope, project, agentId, sessionId, cues, pinned, expires = 'never' } = memory;
  requireOwner(memory);
  const text = requireText(memory.text);
  const tags = cleanTags(memory.tags);
  if ([cues, agentId, sessionId, tags?.join()].some((label) => (label?.length ?? 0) > MAX_LABEL_CHARACTERS)) {
    throw new ThriftError(
      'text_too_long',
      `Tags, cues and ids are each limited to ${formatCount(MAX_LABEL_CHARACTERS)} characters. Shorten them.`,
    );
  }
  const record: MemoryRecord = {
    id: crypto.randomUUID(),
    scope,
    project: scope === 'project' ? project : undefined,
    agentId,
    sessionId,
    text,
    tags: tags?.length ? tags : undefined,
    cues: cues?.trim() || undefined,
    pinned: pinned === true,
    disabled: false,
    tokens: countTokens(text),
    createdAt: now,
    updatedAt: now,
    expiresAt: requireExpiry(expires, now) ?? undefined,
  };
  // As it will be read back: without the fields that are undefined.
  return JSON.parse(JSON.stringify(record)) as MemoryRecord;
}
