// Reading the transcripts can take seconds, so a live panel does it in another thread and goes on answering.
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { type Spending, spendingOf } from '../../accounting/saving/spending.js';
import { errorMessage } from '../../base/errors.js';
import { packageRoot } from '../../base/package.js';
import { checksFor } from '../../bill/tune/tune.js';
import type { Place } from '../../clients/client.js';
import { siteOf } from '../../clients/site.js';
import { withConversationsInParallel } from '../../conversations/list.js';
import type { Progress } from '../../disk/log-follower.js';
import { inScope, type Reading, type Scope } from './reading.js';

const FRESH_MS = 20_000;
/** Reading again takes at most this share of the time. */
const BUSY_SHARE = 0.05;

export interface ReadingState extends Partial<Omit<Reading, 'spending'>> {
  isReading?: boolean;
  fault?: string;
}

const keyOf = ({ projects, since, sessionId }: Scope): string => JSON.stringify([projects, since, sessionId]);

export class Bills {
  /** Goes up whenever a reading ends. */
  readings = 0;
  /** From the last reading. */
  spending: Spending[] = [];
  private readonly known = new Map<string, { state: ReadingState; staleAt: number }>();
  private reader: Worker | undefined;

  /** @param isLive whether to read again as time passes. */
  constructor(
    private readonly place: Place,
    private readonly isLive: boolean,
  ) {}

  /** Reads in this thread what the saving needs. `scopeOf` is asked once the transcripts' projects are known. */
  load(scopeOf: () => Scope, onProgress: Progress): Promise<void> {
    const site = siteOf(this.place);
    return withConversationsInParallel(site, { all: true }, onProgress, (all) => {
      this.spending = spendingOf(all);
      const scope = scopeOf();
      const checks = checksFor(inScope(all, scope), site, { since: scope.since });
      this.known.set(keyOf(scope), { state: { checks, isReading: true }, staleAt: 0 });
    });
  }

  /** The last reading, while a newer one is made if it is due. */
  of(scope: Scope): ReadingState {
    const { state = { isReading: true }, staleAt = 0 } = this.known.get(keyOf(scope)) ?? {};
    if (this.isLive && staleAt <= Date.now() && !this.reader) this.read(scope);
    return state;
  }

  close(): void {
    void this.reader?.terminate();
  }

  private read(scope: Scope): void {
    const startedAt = Date.now();
    const end = (state: ReadingState): void => {
      const staleAt = Date.now() + Math.max(FRESH_MS, (Date.now() - startedAt) / BUSY_SHARE);
      this.known.set(keyOf(scope), { state, staleAt });
      this.reader = undefined;
      this.readings++;
    };
    const file = path.join(packageRoot(), 'dist', 'lib', 'panel', 'bill', 'worker.js');
    const place = { ...this.place, env: { ...this.place.env } };
    this.reader = new Worker(file, { workerData: { place, scope }, execArgv: [] })
      .on('message', ({ spending, ...state }: Reading) => {
        this.spending = spending;
        end(state);
      })
      .on('error', (error) => end({ fault: `The transcripts cannot be read: ${errorMessage(error)}` }));
  }
}
