// Makes one reading for a live panel.
import { parentPort, workerData } from 'node:worker_threads';
import type { Place } from '../../clients/client.js';
import { siteOf } from '../../clients/site.js';
import { withConversations } from '../../conversations/list.js';
import { readingOf, type Scope } from './reading.js';

const { place, scope } = workerData as { place: Place; scope: Scope };
const site = siteOf(place);
parentPort?.postMessage(withConversations(site, { all: true }, (all) => readingOf(all, site, scope)));
