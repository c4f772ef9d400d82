// Money and shares as every face writes them. It runs in the browser too.
import { formatCount } from './display.js';

/** Less than this is shown as no money. */
export const HALF_CENT = 0.005;

export function percent(ratio: number): string {
  // A saving is never rounded up to everything.
  return `${formatCount(ratio < 1 ? Math.min(99, ratio * 100) : 100)}%`;
}

export function dollars(amount: number | null): string {
  if (amount === null) return 'unknown';
  const size = Math.abs(amount);
  const [whole, cents] = size.toFixed(size > 0 && size < 0.01 ? 4 : 2).split('.');
  return `${amount < 0 ? '-' : ''}$${formatCount(Number(whole))}.${cents}`;
}

/** "$3.10 to $4.25", or one figure where both read the same. */
export function fromTo({ low, high }: { low: number; high: number }, format: (value: number) => string): string {
  return [...new Set([format(low), format(high)])].join(' to ');
}
