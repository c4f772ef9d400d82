import { isObject } from '../../base/values.js';
import type { ProjectRef } from '../../disk/project.js';
import { countTokens } from '../../text/tokens.js';

export const SCOPES = ['project', 'org', 'agent', 'session'] as const;

export type Scope = (typeof SCOPES)[number];

export const MAX_MEMORY_CHARACTERS = 16_000;

const SHORT_ID_LENGTH = 8;

/** How a stored memory came in by `thrift import`. */
export interface ImportNote {
  /** A hash of the file's path. */
  from: string;
  /** Whether the file pinned it. */
  pinned?: true;
  /** The file is this project's shared one, so the memory is a teammate's. */
  shared?: true;
}

/** A stored memory. Times are epoch milliseconds. Fields that this version does not know are kept. */
export interface MemoryRecord {
  id: string;
  /** An old log may hold other values. Such a record is listed but never recalled. */
  scope: Scope;
  project?: ProjectRef;
  agentId?: string;
  sessionId?: string;
  text: string;
  tags?: string[];
  /** Words that find this memory but are never injected. */
  cues?: string;
  /** The ids of shared memories that this one replaced, so that their owners do not export them again. */
  retires?: string[];
  /** Where its line of replacements began, so that sync can tell two replacements of one memory. */
  firstId?: string;
  /** The keys of review's findings that the owner has dismissed. */
  kept?: string[];
  imported?: ImportNote;
  pinned: boolean;
  disabled: boolean;
  /** The o200k_base count of `text`. */
  tokens: number;
  createdAt: number;
  updatedAt: number;
  /** When its text was last rewritten or said to hold still. Its age counts from here, else from `createdAt`. */
  confirmedAt?: number;
  /** From then on it is kept, but neither recalled nor exported. */
  expiresAt?: number;
}

export function hasExpired({ expiresAt }: Pick<MemoryRecord, 'expiresAt'>, now: number): boolean {
  return expiresAt !== undefined && expiresAt <= now;
}

export function isScope(value: unknown): value is Scope {
  return SCOPES.includes(value as Scope);
}

export function retiredBy({ retires }: { id: string; retires?: unknown }): string[] {
  return Array.isArray(retires) ? retires.filter((id) => typeof id === 'string') : [];
}

/** The prefix that lists and MCP replies show. A whole UUID costs over 20 tokens. */
export function shortId(id: string): string {
  return /^[\da-f]{8}-[\da-f]{4}-/.test(id) ? id.slice(0, SHORT_ID_LENGTH) : id;
}

/** `org`, or `project shop`. */
export const ownerName = ({ scope, project }: MemoryRecord): string =>
  project ? `project ${project.path.split(/[\\/]/).at(-1)}` : scope;

const textOrNothing = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
export const timeOrNothing = (value: unknown): number | undefined =>
  Number.isFinite(value) ? (value as number) : undefined;

function toProjectRef(value: unknown): ProjectRef | undefined {
  if (!isObject(value) || typeof value.path !== 'string') return undefined;
  const laterOrigins = Array.isArray(value.laterOrigins) ? { laterOrigins: value.laterOrigins.map(String) } : {};
  const known = { id: textOrNothing(value.id), origin: textOrNothing(value.origin), path: value.path };
  const { laterOrigins: _unchecked, ...others } = value;
  return { ...others, ...known, ...laterOrigins };
}

/** Gives a logged record the types above, whatever it lacks, and recounts its tokens: 0.0.7 only estimated them. */
export function toRecord(logged: Record<string, unknown> & { id: string }): MemoryRecord {
  const text = textOrNothing(logged.text) ?? '';
  const createdAt = timeOrNothing(logged.createdAt) ?? 0;
  return {
    ...logged,
    scope: (textOrNothing(logged.scope) ?? 'unknown') as Scope,
    project: toProjectRef(logged.project),
    agentId: textOrNothing(logged.agentId),
    sessionId: textOrNothing(logged.sessionId),
    text,
    tags: logged.tags == null ? undefined : [logged.tags].flat().filter((tag) => typeof tag === 'string'),
    cues: textOrNothing(logged.cues),
    pinned: logged.pinned === true,
    disabled: logged.disabled === true,
    tokens: countTokens(text),
    createdAt,
    updatedAt: timeOrNothing(logged.updatedAt) ?? createdAt,
    confirmedAt: timeOrNothing(logged.confirmedAt),
    expiresAt: timeOrNothing(logged.expiresAt),
  };
}
