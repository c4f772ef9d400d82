// How two machines' versions of one memory become one. No clock has a say.
import { isDeepStrictEqual } from 'node:util';
import { derivedId } from '../identity.js';

export const CONFLICT_TAG = 'sync-conflict';

/** A record as the log has it, with whatever fields its writer knew. */
export type Logged = Record<string, unknown> & { id: string };

/** Null is a forgotten memory. False is a teammate's, never stored, whose forgetting was undone. */
export type Version = Logged | null | false;

export interface Merged {
  version: Version;
  /** The version whose text lost. */
  loser?: Logged;
}

/** Fields whose items are added and removed one by one. */
const SETS = ['tags', 'retires', 'kept'];

const itemsOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function mergeField(name: string, base: unknown, mine: unknown, theirs: unknown): unknown {
  if (isDeepStrictEqual(mine, base)) return theirs;
  if (isDeepStrictEqual(theirs, base) || !SETS.includes(name)) return mine;
  const isKept = (item: unknown): boolean =>
    !itemsOf(base).includes(item) || (itemsOf(mine).includes(item) && itemsOf(theirs).includes(item));
  return [...new Set([...itemsOf(mine), ...itemsOf(theirs)])].filter(isKept);
}

function mergeRecords(base: Logged | undefined, mine: Logged, theirs: Logged): Merged {
  const names = [...new Set([...Object.keys(theirs), ...Object.keys(mine)])];
  const fields = names.map((name) => [name, mergeField(name, base?.[name], mine[name], theirs[name])]);
  const version = Object.fromEntries(fields.filter(([, value]) => value !== undefined)) as Logged;
  const isLost = theirs.text !== version.text && theirs.text !== base?.text;
  return { version, loser: isLost ? theirs : undefined };
}

/**
 * `base` is what this machine last had in common with the remote, if anything. Each field takes the side that
 * changed it, and `mine` if both did. Forgetting beats any edit.
 */
export function merge(base: Version | undefined, mine: Version | undefined, theirs: Version): Merged {
  if (mine === undefined || isDeepStrictEqual(mine, theirs)) return { version: theirs };
  if (isDeepStrictEqual(theirs, base) || (mine && theirs === false)) return { version: mine };
  if (isDeepStrictEqual(mine, base) || mine === false) return { version: theirs };
  const before = base || undefined;
  if (mine && theirs) return mergeRecords(before, mine, theirs);
  const edited = mine ?? theirs;
  return { version: null, loser: edited && edited.text !== before?.text ? edited : undefined };
}

/** A disabled memory that holds the losing text. Its id is the same wherever and however often it is made. */
export function keptCopy(loser: Logged): Logged {
  // Without its import note, or the next import would remove it as text that the file no longer has.
  const { imported: _note, retires: _retires, firstId: _firstId, ...record } = loser;
  const id = derivedId(CONFLICT_TAG, loser.id, String(loser.text), String(loser.updatedAt));
  return { ...record, id, tags: [...new Set([...itemsOf(loser.tags), CONFLICT_TAG])], pinned: false, disabled: true };
}
