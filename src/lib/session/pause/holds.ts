// When each session's prompt was last held. It keeps a return from being held twice, and tells `tune` of a handoff.
import path from 'node:path';
import { isCount } from '../../base/values.js';
import { readState, stateFile, writeState } from '../state.js';

export interface Hold {
  at: number;
  /** The prompt was held with `/clear` at its end, so a second one like it is meant. */
  hadClear: boolean;
}

const fileOf = (home: string, sessionId: string): string => stateFile(path.join(home, 'pause'), sessionId);

export function lastHoldOf(home: string, sessionId: string): Hold | undefined {
  const { at, hadClear } = readState(fileOf(home, sessionId)) ?? {};
  return isCount(at) ? { at, hadClear: hadClear === true } : undefined;
}

export function noteHold(home: string, sessionId: string, hold: Hold): void {
  writeState(fileOf(home, sessionId), hold, hold.at);
}
