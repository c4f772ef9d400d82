import { isDeepStrictEqual } from 'node:util';
import { ThriftError } from '../../base/errors.js';
import { decodeLines } from '../../disk/line-log.js';
import { type Change, type Entry, type Logged, parseLine } from '../../memory/store/entries.js';
import { changeTo, type Version } from '../../memory/store/past.js';
import { plural } from '../../text/display.js';
import { batchesOf, count, type Exchange } from './exchange.js';
import { afterBoth, isSameVersion, keptCopy, merge, type Outcome } from './merge.js';
import type { ChangeFile } from './remote.js';
import type { Sides } from './state.js';
import { joinTwins } from './twins.js';

const FILES_PER_READ = 50;

/** The entries of each file. */
export function* readFiles({ remote, report }: Exchange, files: readonly ChangeFile[]): Generator<Entry[]> {
  for (let done = 0; done < files.length; done += FILES_PER_READ) {
    for (const [at, bytes] of remote.read(files.slice(done, done + FILES_PER_READ)).entries()) {
      const where = `${files[done + at]?.name} of the remote`;
      const lines = decodeLines(bytes).map(parseLine);
      const entries = lines.flatMap((line) => line.entries);
      if (entries.some((entry) => entry.op === 'other' && !entry.unhides)) {
        throw new ThriftError('sync_too_new', `A later Thrift wrote ${where}. Update Thrift here, then sync again.`);
      }
      if (lines.some(({ rejects }) => rejects.length > 0))
        report.warnings.push(`Skipped unreadable lines in ${where}.`);
      yield entries;
    }
  }
}

/** The text of each replacement that was made here and never sent, by the first id of its line. */
type Replacements = ReadonlyMap<unknown, unknown>;

interface Settled extends Sides {
  theirs: Version;
  merged: Version;
  /** The copy that keeps a losing text. */
  kept?: Logged;
}

function decide({ base, mine }: Sides, theirs: Version, replacements: Replacements): Outcome {
  const { value } = theirs;
  // Both machines replaced one memory, each under a new id.
  const isRival = value && !mine && replacements.has(value.firstId) && replacements.get(value.firstId) !== value.text;
  return isRival ? { value: null, loser: value } : merge(base, mine, theirs);
}

function settle({ state, mustWait }: Exchange, sides: Sides, replacements: Replacements): Settled[] {
  const theirs = sides.fetched ?? sides.base;
  if (!theirs || mustWait(sides)) return [];
  const { value, loser } = decide(sides, theirs, replacements);
  const copy = loser && keptCopy(loser);
  // A copy that was made before may have been forgotten since.
  const kept = copy && !state.knows(copy.id) ? copy : undefined;
  return [{ ...sides, theirs, merged: afterBoth(sides.mine, theirs, value), kept }];
}

/** The losing text is written first: a crash between the two lines must not lose it. */
function changesFor({ id, mine, theirs, merged, kept }: Settled): Change[] {
  // Another machine's removal can be undone here too, if there is a text here to bring back.
  const isTakenOver = mine?.value && !isDeepStrictEqual(mine.value, merged.value);
  const line = changeTo(id, { ...merged, removal: isTakenOver ? theirs.removal : undefined });
  return [
    ...(kept ? [changeTo(kept.id, { value: kept, past: {} })] : []),
    ...(isSameVersion(mine, merged) ? [] : [line]),
  ];
}

function receiveBatch(exchange: Exchange, ids: string[], replacements: Replacements): Settled[] {
  const { store, state } = exchange;
  const settled = store.write(() => {
    // Under the store's lock, so that nothing written meanwhile is overwritten.
    state.followLog();
    const result = state.sidesOf(ids).flatMap((sides) => settle(exchange, sides, replacements));
    return { changes: result.flatMap(changesFor), result };
  });
  state.settle(settled);
  return settled;
}

/** Merges what was fetched into the store, and gives back what the log has lost. */
export function receive(exchange: Exchange): void {
  const { state, report, onProgress } = exchange;
  state.followLog();
  const replacements = state.unsentReplacements();
  const arrivedIds = new Set<string>();
  let behind = 0;
  for (const ids of batchesOf(state.idsToReceive(), onProgress)) {
    for (const { id, mine, fetched, merged, kept } of receiveBatch(exchange, ids, replacements)) {
      count(report.received, mine, merged);
      if (kept) report.conflicts.push({ id, keptAs: kept.id, text: String(kept.text) });
      if (!mine && merged.value) arrivedIds.add(id);
      if (!fetched && !isDeepStrictEqual(mine?.value || null, merged.value || null)) behind++;
    }
  }
  joinTwins(exchange, arrivedIds);
  if (behind === 0) return;
  const cause = 'as happens when it is restored from a copy, damaged or cleared';
  report.warnings.push(
    `The log here lacked earlier changes to ${plural(behind, 'memory', 'memories')}, ${cause}. It has caught up.`,
  );
}
