/** A time limit that carries its own clock, so that the work under it reads none. */
export interface Deadline {
  hasPassed(): boolean;
}

/** Not by `performance.now()`, whose first use loads modules that a hook would feel. */
export function deadlineIn(limitMs: number): Deadline {
  const endsAt = process.uptime() + limitMs / 1000;
  return { hasPassed: () => process.uptime() > endsAt };
}
