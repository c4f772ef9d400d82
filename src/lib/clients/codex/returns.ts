// Only Codex's own terminal writes a prompt to history.jsonl, and it does so before the hook runs.
import path from 'node:path';
import { parseJsonObject } from '../../base/values.js';
import { statOrNothing } from '../../disk/files.js';
import { linesBackwards } from '../../disk/lines.js';
import type { Returns } from '../hook-format.js';
import { countAt, textAt } from '../settings.js';
import { configFolder } from './config.js';

/** A prompt that was typed longer ago has waited in a queue. */
const JUST_TYPED_MS = 15_000;
const TURN_ENDS = ['task_complete', 'turn_aborted'];

const linesOf = (file: string) => linesBackwards(file, statOrNothing(file)?.size ?? 0);

function wasJustTyped(historyFile: string, sessionId: string, now: number): boolean {
  if (!statOrNothing(historyFile)?.isFile()) return false;
  for (const { bytes } of linesOf(historyFile)) {
    const entry = parseJsonObject(bytes.toString().trim());
    if (entry && now - 1000 * countAt(entry, 'ts') > JUST_TYPED_MS) return false;
    if (entry?.session_id === sessionId) return true;
  }
  return false;
}

function hasEndedTurn(transcriptPath: string): boolean {
  for (const { bytes } of linesOf(transcriptPath)) {
    const type = bytes.includes('"event_msg"')
      ? textAt(parseJsonObject(bytes.toString().trim()), 'payload', 'type')
      : '';
    if (TURN_ENDS.includes(type)) return true;
    if (type === 'token_count') return false;
  }
  return false;
}

export const returns: Returns = {
  isByHand: ({ sessionId, transcriptPath, at }, site) =>
    wasJustTyped(path.join(configFolder(site), 'history.jsonl'), sessionId, at) && hasEndedTurn(transcriptPath),
  // Its transcripts state no lifetime. This is OpenAI's for its current models.
  minAwayMs: 30 * 60_000,
  keepingPrompt: 'The up arrow brings your prompt back.',
};
