// Records many transcripts on several cores. It only fills the cache: whatever a worker leaves undone, for any reason,
// is read afterwards in the usual way, which also reports what is wrong.
import os from 'node:os';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { packageRoot } from '../base/package.js';
import { sum } from '../base/values.js';
import type { ClientId, Place } from '../clients/client.js';
import type { Entry, Outline, Transcript, TranscriptCache } from './cache.js';

export interface Work {
  place: Place;
  jobs: { client: ClientId; entry: Pick<Entry, 'stamp' | 'file'> }[];
  /** Shared: the index of the first job that nobody has taken. */
  next: Int32Array;
}

export type Done = [index: number, outline: Outline];

/** Less is read before a worker has started. */
const MIN_BYTES_A_THREAD = 25_000_000;
/** Less is read before anyone would wonder. */
const PROGRESS_FROM_BYTES = 200_000_000;
/** Each takes about 60 MB. */
const MAX_WORKERS = 2;

function runWorker(work: Work, onDone: (done: Done) => void): Promise<void> {
  const file = path.join(packageRoot(), 'dist', 'lib', 'conversations', 'worker.js');
  const worker = new Worker(file, { workerData: work, execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 12 } });
  return new Promise((resolve) =>
    worker
      .on('message', onDone)
      .on('error', () => {})
      .on('exit', () => resolve()),
  );
}

export async function recordInParallel(
  cache: TranscriptCache,
  transcripts: readonly Transcript[],
  onProgress: (doneBytes: number, totalBytes: number) => void,
): Promise<void> {
  // The largest first, so that all threads end together.
  const unread = transcripts.filter(({ entry }) => !entry.outline).sort((a, b) => b.stats.size - a.stats.size);
  const totalBytes = sum(unread, ({ stats }) => stats.size);
  const threads = Math.min(os.availableParallelism(), unread.length, Math.ceil(totalBytes / MIN_BYTES_A_THREAD));
  const work: Work = {
    place: { cwd: cache.site.cwd, env: { ...cache.site.env } },
    jobs: unread.map(({ client, entry: { stamp, file } }) => ({ client: client.id, entry: { stamp, file } })),
    next: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)),
  };
  const workers = Array.from({ length: Math.min(MAX_WORKERS, threads - 1) }, () =>
    runWorker(work, ([index, outline]) => {
      (unread[index] as Transcript).entry.outline = outline;
      cache.hasChanged = true;
    }),
  );
  const report = (doneBytes: number): void => {
    if (totalBytes >= PROGRESS_FROM_BYTES) onProgress(doneBytes, totalBytes);
  };
  let takenBytes = 0;
  const bytesBefore = unread.map(({ stats }) => {
    takenBytes += stats.size;
    return takenBytes - stats.size;
  });
  for (const index of takenJobs(work)) {
    report(bytesBefore[index] ?? 0);
    cache.recordingOf(unread[index] as Transcript);
  }
  await Promise.all(workers);
  report(totalBytes);
}

/** The indexes of the jobs that fall to this thread. */
export function* takenJobs({ jobs, next }: Work): Generator<number> {
  for (let index = Atomics.add(next, 0, 1); index < jobs.length; index = Atomics.add(next, 0, 1)) yield index;
}
