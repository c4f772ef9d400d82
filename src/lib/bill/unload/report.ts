// What `thrift unload --json` prints. Paths are as in the audit.
import type { ClientId } from '../../clients/client.js';
import type { Target } from '../../clients/standing-format.js';

export interface Unloadable {
  client: ClientId;
  kind: Target['kind'];
  name: string;
  /** What it adds to each request. Null when unknown. */
  tokens: number | null;
}

export interface UnusedItem extends Unloadable {
  /** At list prices and the recorded pace. Null when the tokens or the price are unknown. */
  monthlyUsd: number | null;
  /** Where its switch goes. */
  settingsFile: string;
}

/** Unused, and left on all the same. */
export interface SparedItem extends Unloadable {
  reason: string;
}

export interface ClientVerdict {
  id: ClientId;
  name: string;
  /** The recent sessions that were read. */
  sessions: number;
  hasEnoughSessions: boolean;
  /** How much smaller each request gets. It is less than the items' sum if a full list of skills fills up again. */
  savedTokens: number;
  monthlyUsd: number | null;
}

export interface UnloadReport {
  root: string;
  minSessions: number;
  /** Those with anything to unload here, or with sessions. */
  clients: ClientVerdict[];
  items: UnusedItem[];
  spared: SparedItem[];
  /** What Thrift has switched off here, now that the command has run. */
  switchedOff: Unloadable[];
  /** What this run switched off, or back on. */
  applied: Unloadable[];
  restored: Unloadable[];
  warnings: string[];
}
