/** A time limit that carries its own clock, so that the work under it reads none. */
export interface Deadline {
  hasPassed(): boolean;
}

export function deadlineIn(limitMs: number): Deadline {
  const endsAt = performance.now() + limitMs;
  return { hasPassed: () => performance.now() > endsAt };
}
