// Times as people type them: a duration such as 7d, or a date.
import { ThriftError } from './errors.js';

export const DAY_MS = 86_400_000;

const UNITS: readonly [RegExp, number][] = [
  [/^s(ec(ond)?s?)?$/i, 1000],
  // A capital M is months to some and minutes to others.
  [/^m$/, 60_000],
  [/^min(ute)?s?$/i, 60_000],
  [/^h(rs?|ours?)?$/i, 3_600_000],
  [/^d(ays?)?$/i, DAY_MS],
  [/^w(eeks?)?$/i, 7 * DAY_MS],
  [/^mo(nths?)?$/i, 30 * DAY_MS],
  [/^y(ears?)?$/i, 365 * DAY_MS],
];
const DURATION = /^(\d{1,9}(?:\.\d{1,3})?) ?([a-z]+)$/i;
const DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?))?$/i;
const LAST_TIME = Date.UTC(9999, 11, 31);

function durationMs(text: string): number {
  const [, count, unit = ''] = DURATION.exec(text) ?? [];
  return Math.round(Number(count) * (UNITS.find(([name]) => name.test(unit))?.[1] ?? Number.NaN));
}

/** In local time unless it names a zone. A day alone means its start. */
function dateMs(text: string): number {
  const [, day, time = '00:00'] = DATE.exec(text) ?? [];
  // Date.parse takes 30 February for a day in March.
  const exists = new Date(`${day}T00:00Z`).toJSON()?.startsWith(`${day}`);
  return exists ? Date.parse(`${day}T${time.toUpperCase()}`) : Number.NaN;
}

/** A date, or the time that lies a duration before or after `now`. `name` is how the caller spelled it. */
export function requireTime(name: string, given: unknown, direction: 'before' | 'after', now: number): number {
  const text = typeof given === 'string' ? given.trim() : '';
  const at = DATE.test(text) ? dateMs(text) : now + (direction === 'after' ? 1 : -1) * durationMs(text);
  if (Math.abs(at) <= LAST_TIME) return at;
  const forms = 'a duration such as 90s, 30m, 12h, 7d, 2w, 6mo or 1y, or a date as YYYY-MM-DD';
  throw new ThriftError('invalid_time', `${name} must be ${forms}; got ${JSON.stringify(given)}.`);
}

/** 2027-01-31 14:05, in local time. A day's start is the day alone. */
export function formatTime(at: number): string {
  const local = new Date(at - new Date(at).getTimezoneOffset() * 60_000).toJSON() ?? 'at an unknown time';
  return local.replace(/T(\d\d:\d\d).*/, ' $1').replace(' 00:00', '');
}
