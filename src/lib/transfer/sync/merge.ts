// How two versions of one memory become one. What each has seen decides, so no two clocks are compared.
import { isDeepStrictEqual } from 'node:util';
import type { Logged } from '../../memory/store/entries.js';
import {
  advance,
  hasSeenDeletions,
  hasSeenText,
  itemName,
  itemsOf,
  knowsEarlierValues,
  SETS,
  timesLeft,
  type Version,
} from '../../memory/store/past.js';
import { derivedId } from '../identity.js';

export const CONFLICT_TAG = 'sync-conflict';

type Stored = Version & { value: Logged };

export interface Outcome {
  value: Version['value'];
  /** The record whose text lost although the winner had never seen it. */
  loser?: Logged;
}

const isStored = (version: Version): version is Stored => !!version.value;

const timeOf = (record: Logged): number => Number(record.updatedAt) || 0;

export const isSameVersion = (a: Version | undefined, b: Version | undefined): boolean =>
  isDeepStrictEqual(a?.value, b?.value) && isDeepStrictEqual(a?.past, b?.past);

/** Leaves `before` as it is. */
export const following = (before: Version, line: Version): Version =>
  advance({ ...before, past: { ...before.past } }, line);

function hasMovedOn(one: Version, other: Version, name: string, othersValue: unknown): boolean {
  return timesLeft(one.past, name, othersValue) > timesLeft(other.past, name, othersValue);
}

function mergeRecords(mine: Stored, theirs: Stored): Outcome {
  const pick = (name: string, own: unknown, other: unknown): unknown =>
    hasMovedOn(theirs, mine, name, own) && !hasMovedOn(mine, theirs, name, other) ? other : own;
  const newestFirst = [theirs.value, mine.value].sort((a, b) => timeOf(b) - timeOf(a));
  const mergeSet = (name: string): unknown => {
    const [own, other] = [new Set(itemsOf(mine.value[name])), new Set(itemsOf(theirs.value[name]))];
    const items = [...new Set([...own, ...other])].filter((item) =>
      pick(itemName(name, item), own.has(item) || undefined, other.has(item) || undefined),
    );
    // A list that one side has already keeps its order.
    const holder = newestFirst.find((record) => isDeepStrictEqual(new Set(itemsOf(record[name])), new Set(items)));
    return holder ? holder[name] : items;
  };
  const text = pick('text', mine.value.text, theirs.value.text);
  const mergeField = (name: string): unknown => {
    if (name === 'updatedAt') return newestFirst[0]?.updatedAt;
    if (name === 'tokens') return newestFirst.find((record) => record.text === text)?.tokens;
    return SETS.includes(name) ? mergeSet(name) : pick(name, mine.value[name], theirs.value[name]);
  };
  const fields = Object.keys({ ...theirs.value, ...mine.value }).map((name) => [name, mergeField(name)]);
  const isLost = theirs.value.text !== text && !hasMovedOn(mine, theirs, 'text', theirs.value.text);
  return {
    value: Object.fromEntries(fields.filter(([, value]) => value !== undefined)) as Logged,
    loser: isLost ? theirs.value : undefined,
  };
}

/** Each field takes the side that has moved on from the other's value, else `mine`. Only an undo beats forgetting. */
function mergeVersions(mine: Version, theirs: Version): Outcome {
  if (isStored(mine) && isStored(theirs)) return mergeRecords(mine, theirs);
  if ((mine.value === null) === (theirs.value === null)) return { value: mine.value || theirs.value };
  const [gone, { value, past }] = mine.value === null ? [mine, theirs] : [theirs, mine];
  if (hasSeenDeletions(past, gone.past)) return { value };
  const isUnseen = value && knowsEarlierValues(gone.past) && !hasSeenText(gone.past, value);
  return { value: null, loser: isUnseen ? value : undefined };
}

/** An edit by hand, and an earlier release's `compact`, leave a change in the log without the line before it. */
function hasLostItsPast({ value, past }: Version, base: Version): boolean {
  if (!base.value || knowsEarlierValues(past)) return false;
  if (!value) return value === null;
  // Every change but an edit by hand is stamped later than the version that it was made on.
  const laterByMs = timeOf(value) - timeOf(base.value);
  return laterByMs > 0 || (laterByMs === 0 && !knowsEarlierValues(base.past));
}

/** `base` is the remote's version at the last sync, if that is known. */
export function merge(base: Version | undefined, mine: Version | undefined, theirs: Version): Outcome {
  if (!mine || isDeepStrictEqual(mine.value, base?.value)) return { value: theirs.value };
  return mergeVersions(base && hasLostItsPast(mine, base) ? following(base, mine) : mine, theirs);
}

/** The version with this value that has seen all that both sides have. */
export function afterBoth(mine: Version | undefined, theirs: Version, value: Version['value']): Version {
  const line = { value, past: theirs.past };
  return following(theirs, mine ? following(mine, line) : line);
}

/** A disabled memory that holds the losing text. Its id is the same wherever and however often it is made. */
export function keptCopy(loser: Logged): Logged {
  // Without its import note, or the next import would remove it as text that the file no longer has.
  const { imported: _note, retires: _retires, firstId: _firstId, ...record } = loser;
  const id = derivedId(CONFLICT_TAG, loser.id, String(loser.text));
  return { ...record, id, tags: [...new Set([...itemsOf(loser.tags), CONFLICT_TAG])], pinned: false, disabled: true };
}
