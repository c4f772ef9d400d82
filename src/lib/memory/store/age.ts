import { DAY_MS } from '../../base/time.js';

const FRESH_DAYS = 30;
const YEAR_2000 = 946_684_800_000;
const DAYS_IN_A_MONTH = 365.25 / 12;

/** How `withAge` ends a line. */
export const AGE_SUFFIX = / \(\d+ (?:days|months|years) old\)$/;

/** When its text was last known to hold. A pin or a tag says nothing of that. 0 if the log gives no time. */
export function statedAt({ confirmedAt, createdAt = 0 }: { confirmedAt?: number; createdAt?: number }): number {
  return confirmedAt ?? createdAt;
}

/** A log may give no time, or a program's own counter in its place. */
export const isKnownTime = (at: number, now: number): boolean => at >= YEAR_2000 || now < YEAR_2000;

/** Such as `14 months`. Undefined while it is fresh, or if its time is unknown. */
export function ageSince(at: number, now: number): string | undefined {
  const days = isKnownTime(at, now) ? (now - at) / DAY_MS : 0;
  if (days <= FRESH_DAYS) return undefined;
  const months = Math.round(days / DAYS_IN_A_MONTH);
  if (days < 60) return `${Math.floor(days)} days`;
  return months < 24 ? `${months} months` : `${Math.floor(months / 12)} years`;
}

/** After a code block the age takes a line of its own, or the fence would not close. */
export function withAge({ text, age }: { text: string; age?: string }): string {
  if (!age) return text;
  const body = text.trimEnd();
  return `${body}${/(```|~~~)$/.test(body) ? '\n' : ' '}(${age} old)`;
}
