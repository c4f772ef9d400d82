// One thread of the pool.
import { parentPort, workerData } from 'node:worker_threads';
import { clientsWith } from '../clients/registry.js';
import { siteOf } from '../clients/site.js';
import { refresh } from './cache.js';
import { type Done, takenJobs, type Work } from './pool.js';

const work = workerData as Work;
const site = siteOf(work.place);
for (const index of takenJobs(work)) {
  const job = work.jobs[index];
  const client = clientsWith('history').find(({ id }) => id === job?.client);
  if (!job || !client) continue;
  const { outline, isKept } = refresh(site, client, job.entry);
  // Without the cache, its work would reach nobody.
  if (!isKept) break;
  parentPort?.postMessage([index, outline()] satisfies Done);
}
