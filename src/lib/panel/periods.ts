// It runs in the browser too.
import { dayNumberOf, startOfDay } from '../accounting/meter/summary/days.js';

export const PERIODS = ['all', 'today', '7d', '30d'] as const;

export type Period = (typeof PERIODS)[number];

const DAYS = { today: 1, '7d': 7, '30d': 30 } as const;

export const PERIOD_NAMES: Readonly<Record<Period, string>> = {
  all: 'All time',
  today: 'Today',
  '7d': 'Last 7 days',
  '30d': 'Last 30 days',
};

/** Periods are whole local days, today included, as in `thrift usage`. */
export function startOf(period: Period, now: number): number | undefined {
  return period === 'all' ? undefined : startOfDay(dayNumberOf(now) + 1 - DAYS[period]);
}
