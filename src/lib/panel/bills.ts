// `thrift usage` for the live faces. A first reading of the transcripts can take many seconds, so it runs in a
// process of its own, and the panel goes on answering.
import { type ChildProcess, execFile } from 'node:child_process';
import path from 'node:path';
import { dateOfDay, dayNumberOf } from '../accounting/meter/summary/days.js';
import { packageRoot } from '../base/package.js';
import { type Environment, parseJsonObject, textOf } from '../base/values.js';
import type { UsageReport } from '../bill/usage/report.js';
import { valueAt } from '../clients/settings.js';
import type { Bill, BillState } from './views.js';

const CHARTED_DAYS = 30;
const FRESH_MS = 60_000;
/** Reading again takes at most this share of the time. */
const BUSY_SHARE = 0.05;
const MAX_REPLY_BYTES = 256 * 1024 * 1024;

function billOf({
  totalUsd,
  totalTokens,
  requests,
  dayCount,
  causes,
  days,
  advice,
  notes,
  unpricedModels,
}: UsageReport): Bill {
  // Tokens stand in where no model has a price.
  const amountOf = ({ usd, tokens }: { usd: number | null; tokens: number }): number =>
    totalUsd === null ? tokens : (usd ?? 0);
  const charted = days.toSorted((a, b) => a.day.localeCompare(b.day)).slice(-CHARTED_DAYS);
  const spent = causes.map((cause) => ({
    id: cause.id,
    amount: amountOf(cause),
    byDay: charted.map((day) => amountOf(day.causes.find(({ id }) => id === cause.id) ?? { usd: 0, tokens: 0 })),
  }));
  const unpriced = unpricedModels.length > 0 ? [`No price is known for ${unpricedModels.join(', ')}.`] : [];
  return {
    unit: totalUsd === null ? 'tokens' : 'usd',
    total: totalUsd ?? totalTokens,
    requests,
    dayCount,
    days: charted.map(({ day }) => day),
    causes: spent.filter(({ amount }) => amount > 0).sort((a, b) => b.amount - a.amount),
    advice,
    notes: [...unpriced, ...notes],
  };
}

function stateOf(failure: Error | null, output: string): BillState {
  const reply = parseJsonObject(output);
  if (!failure && reply) return { bill: billOf(reply as unknown as UsageReport) };
  return {
    fault: textOf(valueAt(reply, 'error', 'message')) ?? '"thrift usage" failed. Run it to see why.',
  };
}

export class Bills {
  /** Goes up whenever a reading ends. */
  readings = 0;
  private readonly known = new Map<string, { state: BillState; staleAt: number }>();
  private reader: ChildProcess | undefined;

  constructor(private readonly env: Environment) {}

  /** The last reading, while a newer one is made if it is due. Without a folder, of all projects. */
  of(folder: string | undefined, since: number | undefined): BillState {
    const period = since ? ['--since', dateOfDay(dayNumberOf(since))] : [];
    const args = [folder === undefined ? '--all' : `--path=${folder}`, ...period];
    const { state = { isReading: true }, staleAt = 0 } = this.known.get(args.join()) ?? {};
    if (staleAt <= Date.now() && !this.reader) this.read(args);
    return state;
  }

  close(): void {
    this.reader?.kill();
  }

  private read(args: readonly string[]): void {
    const startedAt = Date.now();
    const command = [path.join(packageRoot(), 'bin', 'thrift.cjs'), 'usage', '--json', ...args];
    const options = { env: this.env, maxBuffer: MAX_REPLY_BYTES, windowsHide: true };
    this.reader = execFile(process.execPath, command, options, (failure, output) => {
      const staleAt = Date.now() + Math.max(FRESH_MS, (Date.now() - startedAt) / BUSY_SHARE);
      this.known.set(args.join(), { state: stateOf(failure, output), staleAt });
      this.reader = undefined;
      this.readings++;
    });
  }
}
