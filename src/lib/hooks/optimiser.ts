// V8's optimising compiler takes a quarter of a recall hook's CPU time, for code that the process never lives to use.
import { lazyPackage } from '../base/package.js';

const v8 = lazyPackage<typeof import('node:v8')>('node:v8');

export function pauseOptimiser(): void {
  // Patterns are likewise compiled once, rather than first for an interpreter and then again.
  v8().setFlagsFromString('--no-opt --no-regexp-tier-up');
}

/** For indexing, which runs long enough to gain. */
export function resumeOptimiser(): void {
  v8().setFlagsFromString('--opt');
}
