// What transcripts take from each other: a fork repeats requests or carries on a context, and a child has its speed.
import path from 'node:path';
import { sum } from '../base/values.js';
import type { Transcript } from './cache.js';

const bornAt = ({ stats }: Transcript): number => Math.min(stats.birthtimeMs || stats.mtimeMs, stats.mtimeMs);
const fileIdOf = ({ entry }: Transcript): string => path.basename(entry.file.path).replace(/\.jsonl(\.zst)?$/, '');

/** Few ids are in more than one transcript, and sorting finds them sooner than a set of all would. */
function repeatedIds(transcripts: readonly Transcript[]): Set<number> {
  const lists = transcripts.flatMap(({ entry }) => entry.outline?.threads ?? []).map(({ requestIds }) => requestIds);
  const ids = new Float64Array(sum(lists, (list) => list.length));
  let filled = 0;
  for (const list of lists) {
    ids.set(list, filled);
    filled += list.length;
  }
  return new Set(ids.sort().filter((id, index) => id === ids[index - 1]));
}

export class Lineage {
  readonly #byThread = new Map<string | undefined, Transcript>();
  /** For each transcript's threads, the requests that another counts. */
  readonly #copies = new Map<object, Set<number>>();
  readonly #repeated: Set<number>;

  constructor(private readonly transcripts: readonly Transcript[]) {
    // Oldest first, so that a fork's copied requests stay its parent's.
    const byAge = transcripts.toSorted((a, b) => bornAt(a) - bornAt(b));
    for (const transcript of byAge.toReversed()) {
      const threadId = transcript.entry.start?.threadId;
      if (threadId) this.#byThread.set(threadId, transcript);
    }
    this.#repeated = repeatedIds(transcripts);
    const claimed = new Set<string>();
    // A sub-agent's own file tells more than the records that are nested in its session's.
    for (const isNested of [false, true]) {
      for (const transcript of byAge) {
        for (const thread of transcript.entry.outline?.threads ?? []) {
          if (isNested === (thread.id !== ''))
            this.#copies.set(thread, this.#claim(transcript, thread.requestIds, claimed));
        }
      }
    }
  }

  copiesIn(thread: object): ReadonlySet<number> {
    return this.#copies.get(thread) ?? new Set();
  }

  baseOf(transcript: Transcript): Transcript | undefined {
    const id = transcript.entry.start?.base?.id;
    if (!id) return undefined;
    const base = this.transcripts.find((other) => fileIdOf(other).endsWith(id)) ?? this.#byThread.get(id);
    return base === transcript ? undefined : base;
  }

  /** Whether its parent was in fast mode when it was started. */
  startsFast(transcript: Transcript): boolean {
    const seen = new Set<Transcript>();
    for (let child = transcript; !seen.has(child); ) {
      seen.add(child);
      const { parentId, at: startedAt = Number.POSITIVE_INFINITY } = child.entry.start ?? {};
      const parent = this.#byThread.get(parentId);
      const setting = parent?.entry.outline?.speeds.findLast(({ at = 0 }) => at <= startedAt);
      if (setting || !parent) return setting?.isFast ?? false;
      child = parent;
    }
    return false;
  }

  #claim(transcript: Transcript, requestIds: readonly number[], claimed: Set<string>): Set<number> {
    const copies = new Set<number>();
    const repeated = requestIds.filter((id) => this.#repeated.has(id));
    const { inherited, scopes = [] } = repeated.some((id) => id < 0) ? this.#ancestryOf(transcript) : {};
    for (const id of repeated) {
      const keys = id < 0 ? scopes.map((scope) => `${scope} ${id}`) : [`${id}`];
      if (inherited?.has(id) || keys.some((key) => claimed.has(key))) copies.add(id);
      for (const key of keys) claimed.add(key);
    }
    return copies;
  }

  /** Forks of a transcript that is gone have only each other to compare with, so they share its `scope`. */
  #ancestryOf(transcript: Transcript): { inherited: Set<number>; scopes: string[] } {
    const inherited = new Set<number>();
    const scopes = [fileIdOf(transcript)];
    const ancestors = new Set(transcript.entry.outline?.forkedFrom);
    for (const id of ancestors) {
      const ancestor = this.#byThread.get(id);
      const outline = ancestor === transcript ? undefined : ancestor?.entry.outline;
      if (!outline) scopes.push(id);
      for (const request of outline?.threads[0]?.requestIds ?? []) inherited.add(request);
      for (const earlier of outline?.forkedFrom ?? []) ancestors.add(earlier);
    }
    return { inherited, scopes };
  }
}
