import { isDeepStrictEqual } from 'node:util';
import { ThriftError } from '../../base/errors.js';
import { decodeLines } from '../../disk/line-log.js';
import { type Change, type Entry, parseLine } from '../../memory/store/entries.js';
import { batchesOf, changeTo, count, type Exchange } from './exchange.js';
import { keptCopy, type Merged, merge, type Version } from './merge.js';
import type { ChangeFile } from './remote.js';
import type { Sides } from './state.js';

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

function decide({ base, mine, fetched }: Sides, theirs: Version, replacements: ReadonlyMap<unknown, unknown>): Merged {
  // Both machines replaced one memory, each under a new id.
  if (theirs && base === undefined && mine === undefined && replacements.has(theirs.firstId)) {
    return { version: null, loser: theirs.text === replacements.get(theirs.firstId) ? undefined : theirs };
  }
  // A version that the remote has moved on from is no edit. A copied log or an interrupted sync leaves those.
  const isSuperseded = !!mine && fetched.some((version) => isDeepStrictEqual(version, mine));
  return merge(isSuperseded ? mine : base, mine, theirs);
}

function receiveBatch(exchange: Exchange, ids: string[], replacements: ReadonlyMap<unknown, unknown>): void {
  const { store, state, report } = exchange;
  const merges = store.write(() => {
    // Under the store's lock, so that nothing written meanwhile is overwritten.
    state.followLog();
    const result = state.sidesOf(ids).flatMap((sides) => {
      const theirs = sides.fetched.length > 0 ? sides.fetched.at(-1) : sides.base;
      if (theirs === undefined || exchange.mustWait(sides)) return [];
      const { version, loser } = decide(sides, theirs, replacements);
      const isNews = !isDeepStrictEqual(version, sides.mine);
      return [{ id: sides.id, before: sides.mine, mine: version, theirs, isNews, kept: loser && keptCopy(loser) }];
    });
    // The losing text is written first: a crash between the two lines must not lose it.
    const changes = result.flatMap(({ id, mine, isNews, kept }): Change[] => [
      ...(kept ? [changeTo(kept.id, kept)] : []),
      ...(isNews ? [changeTo(id, mine)] : []),
    ]);
    return { changes, result };
  });
  state.settle(merges);
  for (const { id, before, mine, isNews, kept } of merges) {
    if (isNews) count(report.received, before, mine);
    if (kept) report.conflicts.push({ id, keptAs: kept.id, text: String(kept.text) });
  }
}

/** Merges what was fetched into the store. */
export function receive(exchange: Exchange): void {
  const { state, onProgress } = exchange;
  state.followLog();
  const replacements = state.unsentReplacements();
  for (const ids of batchesOf(state.idsToReceive(), onProgress)) receiveBatch(exchange, ids, replacements);
}
