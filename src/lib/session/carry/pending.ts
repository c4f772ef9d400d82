// A handoff that waits for the project's next new context. Its file names a transcript, and holds none of the text.
import fs from 'node:fs';
import path from 'node:path';
import { isCount, textOf } from '../../base/values.js';
import type { Site } from '../../clients/client.js';
import type { Source } from '../../conversations/dialogue/find.js';
import { withLock } from '../../disk/lock.js';
import { readState, stateFile, writeState } from '../state.js';

export const PENDING_MS = 60 * 60 * 1000;
const WAIT_MS = 2000;

/** A conversation to quote, in terms that can be stored. */
export interface Origin {
  client: string;
  path: string;
  sessionId: string;
  budgetTokens: number;
}

/** Whose it is. Without `clearedBy`, it is for any client's next new context. */
export interface Recipient {
  home: string;
  site: Site;
  /** Only for the `/clear` of this client process, as `clientProcessOf` names it. */
  clearedBy?: string;
}

export const carryFolder = (home: string): string => path.join(home, 'carry');

function fileOf({ home, site, clearedBy }: Recipient): string {
  return stateFile(carryFolder(home), 'next', site.mainRoot ?? site.cwd, clearedBy ?? 'any');
}

export function originIn(state: Record<string, unknown> | undefined): Origin | undefined {
  const [client, file, sessionId] = [textOf(state?.client), textOf(state?.path), textOf(state?.sessionId)];
  const budgetTokens = state?.budgetTokens;
  return client && file && sessionId && isCount(budgetTokens)
    ? { client, path: file, sessionId, budgetTokens }
    : undefined;
}

export function leaveHandoff(recipient: Recipient, source: Source, budgetTokens: number, now: number): void {
  const origin: Origin = { client: source.client.id, path: source.path, sessionId: source.sessionId, budgetTokens };
  writeState(fileOf(recipient), { ...origin, at: now }, now);
}

export function withdrawHandoff(recipient: Recipient): void {
  fs.rmSync(fileOf(recipient), { force: true });
}

export function pendingHandoff(recipient: Recipient, now: number): Origin | undefined {
  const state = readState(fileOf(recipient));
  return isCount(state?.at) && now - state.at <= PENDING_MS ? originIn(state) : undefined;
}

/** Of two contexts that begin at once, one gets it. It is withdrawn only once `claim` has returned. */
export function takeHandoff(recipient: Recipient, now: number, claim: () => void): Origin | undefined {
  if (!pendingHandoff(recipient, now)) return undefined;
  const take = (): Origin | undefined => {
    const origin = pendingHandoff(recipient, now);
    if (origin) claim();
    withdrawHandoff(recipient);
    return origin;
  };
  return withLock(fileOf(recipient), take, WAIT_MS);
}
