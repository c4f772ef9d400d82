// Numbers, times and paths as all three faces write them. It runs in the browser too.
import { formatCount } from '../text/display.js';

export { dollars, percent } from '../text/figures.js';

export function signed(count: number): string {
  return `${count > 0 ? '+' : ''}${formatCount(count)}`;
}

/** 950, 1.2k, 34k, 5.6M. */
export function compact(count: number): string {
  const size = Math.abs(count);
  const [unit, suffix] =
    size >= 999.5e6 ? [1e9, 'B'] : size >= 999_500 ? [1e6, 'M'] : size >= 1000 ? [1e3, 'k'] : [1, ''];
  return `${Number((count / unit).toFixed(size / unit < 10 && unit > 1 ? 1 : 0))}${suffix}`;
}

export function ago(at: number, now: number): string {
  if (at === 0) return 'undated';
  const minutes = Math.floor((now - at) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes}m ago`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)}h ago` : `${Math.floor(minutes / 60 / 24)}d ago`;
}

/** `2026-03-10 12:00:05`, in the reader's time zone. */
export function localTime(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace('T', ' ');
}

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];

/** `Mar 7` for 2026-03-07. */
export function dayName(day: string): string {
  return `${MONTHS[Number(day.slice(5, 7)) - 1]} ${Number(day.slice(8))}`;
}

/** `Mar 7 14:05`. */
export const dayAndTime = (at: number): string =>
  `${dayName(localTime(at).slice(0, 10))} ${localTime(at).slice(11, 16)}`;

/** Paths in a store may come from another system. */
export function folderName(folder: string): string {
  return folder.split(/[\\/]/).findLast(Boolean) ?? folder;
}
