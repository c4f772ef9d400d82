import { ThriftError } from '../base/errors.js';
import { DAY_MS } from '../base/time.js';

export const DAYS_PER_MONTH = 30;
const MIN_PACE_DAYS = 7;

const padded = (part: number, length: number): string => String(part).padStart(length, '0');

/** `2026-12-01`, in the local time zone. */
export function dayOf(at: number): string {
  const date = new Date(at);
  return `${padded(date.getFullYear(), 4)}-${padded(date.getMonth() + 1, 2)}-${padded(date.getDate(), 2)}`;
}

/** Changes with the time zone, and so with what `dayOf` gives. */
export function timeZoneKey(): string {
  return [0, 6].map((month) => new Date(2026, month).getTimezoneOffset()).join();
}

/** From the first of them to the last, both included. */
export function daysSpanned(days: readonly string[]): number {
  const sorted = [...new Set(days)].sort();
  const [first, last] = [sorted[0], sorted.at(-1)];
  return first && last ? (Date.parse(last) - Date.parse(first)) / DAY_MS + 1 : 0;
}

/** What `usd` comes to in a month at the same pace. Less than a week of history tells no pace. */
export function monthlyOf(usd: number | null, dayCount: number): number | null {
  return usd === null || dayCount < MIN_PACE_DAYS ? null : (usd / dayCount) * DAYS_PER_MONTH;
}

/** The first day that `--since` lets in. `7d` is today and the six days before it. */
export function requireDay(text: string, now: number): string {
  const [, count, unit] = /^([1-9]\d{0,3})([dw])$/i.exec(text.trim()) ?? [];
  if (count) {
    const date = new Date(now);
    return dayOf(date.setDate(date.getDate() + 1 - Number(count) * (unit?.toLowerCase() === 'w' ? 7 : 1)));
  }
  const day = /^(\d{4})-?(\d\d)-?(\d\d)$/.exec(text.trim())?.slice(1).join('-');
  if (day && dayOf(Date.parse(`${day}T12:00`)) === day) return day;
  throw new ThriftError(
    'invalid_date',
    `--since must be a date such as 2026-12-01, or a span such as 7d or 2w; got ${JSON.stringify(text)}.`,
  );
}
