// It runs in the browser too.
import { DAY_MS } from '../base/time.js';

export const PERIODS = ['all', 'today', '7d', '30d'] as const;

export type Period = (typeof PERIODS)[number];

const DAYS = { today: 1, '7d': 7, '30d': 30 } as const;

export const PERIOD_NAMES: Readonly<Record<Period, string>> = {
  all: 'All time',
  today: 'Today (UTC)',
  '7d': 'Last 7 days',
  '30d': 'Last 30 days',
};

/** Periods are whole UTC days, today included, which the meter's summary has ready. */
export function startOf(period: Period, now: number): number | undefined {
  return period === 'all' ? undefined : (Math.floor(now / DAY_MS) + 1 - DAYS[period]) * DAY_MS;
}
