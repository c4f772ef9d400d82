/** A time limit that carries its own clock, so that the work under it reads none. */
export interface Deadline {
  hasPassed(): boolean;
}

/** Not by `performance.now()`, whose first use loads modules that a hook would feel. */
export function deadlineIn(limitMs: number): Deadline {
  const endsAt = process.uptime() + limitMs / 1000;
  return { hasPassed: () => process.uptime() > endsAt };
}

/** Blocks the thread, for code that cannot await. */
export function sleep(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}
