// Local days, numbered from 1970. It runs in the browser too.
import { DAY_MS } from '../../../base/time.js';

export const dayNumberOf = (at: number): number =>
  Math.floor((at - new Date(at).getTimezoneOffset() * 60_000) / DAY_MS);

export const startOfDay = (dayNumber: number): number => new Date(1970, 0, 1 + dayNumber).getTime();

/** As YYYY-MM-DD. */
export const dateOfDay = (dayNumber: number): string => new Date(dayNumber * DAY_MS).toISOString().slice(0, 10);
