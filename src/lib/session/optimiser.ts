// V8's optimising compiler takes a quarter of a recall hook's CPU time, for code that the process never lives to use.
import { lazyPackage } from '../base/package.js';

const v8 = lazyPackage<typeof import('node:v8')>('node:v8');

/** Change no other flag here: switching how patterns compile, for one, crashes V8 on those it has already compiled. */
export function pauseOptimiser(): void {
  v8().setFlagsFromString('--no-opt');
}

/** For indexing, which runs long enough to gain. */
export function resumeOptimiser(): void {
  v8().setFlagsFromString('--opt');
}
