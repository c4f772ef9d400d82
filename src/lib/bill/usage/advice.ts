// The best of the changes that `thrift tune` proposes, in the shape that `usage` has always given them.
import type { Site } from '../../clients/client.js';
import type { Conversation } from '../../conversations/conversation.js';
import { monthlyOf } from '../../conversations/days.js';
import type { TuneChange } from '../tune/report.js';
import { proposalsFor, type TuneOptions } from '../tune/tune.js';
import type { Advice } from './report.js';

const MAX_ADVICE = 3;
const IDS: Record<TuneChange['id'], Advice['id']> = {
  compaction: 'compact',
  pause: 'pauses',
  cache: 'cache',
  slim: 'slim',
  unload: 'unload',
};

/** Each is priced at the low end of its range. */
export function adviceFor(
  conversations: readonly Conversation[],
  site: Site,
  options: TuneOptions,
  dayCount: number,
): { advice: Advice[]; notes: string[] } {
  const { changes, notes } = proposalsFor(conversations, site, options);
  const advice = changes.slice(0, MAX_ADVICE).map(({ id, message, command, savedUsd: { low: usd } }) => ({
    id: IDS[id],
    message,
    usd,
    monthlyUsd: monthlyOf(usd, dayCount),
    command,
  }));
  return { advice, notes };
}
