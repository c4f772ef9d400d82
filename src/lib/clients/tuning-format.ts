// The settings that decide when a client compacts and how long its cache lives.

export type CacheLifetime = '5m' | '1h';

/** A setting as the client will read it in one folder. */
export interface InForce<Value> {
  /** Undefined where nothing sets it and the client's own choice is not known. */
  value: Value | undefined;
  /** The variable, or the key and its file. Absent for the client's default. */
  setBy?: string;
  /** It stands in a project's own settings, which beat the user's. */
  isProjects?: boolean;
  /** It is set for one model, and beats the general key. */
  isModels?: boolean;
}

export const CACHE_LIFETIME_MS: Record<CacheLifetime, number> = { '5m': 5 * 60_000, '1h': 60 * 60_000 };

/** A return to a smaller context costs too little to hold the prompt for. */
export const MIN_HELD_TOKENS = 100_000;
