// What the prompt hook carries: parts that found no room at the start, and all of it for a client without that event.
import type { HookReply } from '../../clients/hook-format.js';
import { entriesOf } from '../../conversations/dialogue/dialogue.js';
import { findSpeaker } from '../../conversations/dialogue/find.js';
import { hasDialogue, readOwnDialogue } from '../../conversations/dialogue/read.js';
import { SESSION_HOOK, switchedOffHooks } from '../../disk/hook-health.js';
import type { HookCall } from '../call.js';
import { transcriptOf } from '../context.js';
import { readContextSize, windowFor } from '../watch/context-size.js';
import { carryIntoNewContext, wordsParcel } from './carry.js';
import { readProgress } from './parcel.js';
import { send, siteOfCall } from './send.js';

/** Gemini CLI compresses after the prompt's hook has run, and keeps that prompt with the hook's text. */
function isAboutToCompact(call: HookCall): boolean {
  const { client, input, env } = call;
  const file = client.said && client.hooks.opensAtPrompt && transcriptOf(call);
  const size = file && client.transcript && readContextSize(file, client.transcript);
  if (!size || size.isEstimate || !client.transcript) return false;
  const place = { cwd: input.launchFolder, env };
  const { compactsAtTokens = Infinity } = windowFor({ ...client, transcript: client.transcript }, size, place);
  return size.tokens >= compactsAtTokens;
}

/** No event says why an opening is due, so the transcript must. */
function needOf(call: HookCall): 'words' | 'nothing' | 'new' {
  const client = findSpeaker(call.client.id);
  const parcel = wordsParcel(call);
  if (!client || !parcel) return 'new';
  const dialogue = readOwnDialogue({ ...parcel, client }, { site: siteOfCall(call) });
  const compactedAt = dialogue.entries.findLastIndex(({ kind }) => kind === 'compaction');
  if (compactedAt < 0) return hasDialogue(dialogue) ? 'nothing' : 'new';
  const since = entriesOf({ entries: dialogue.entries.slice(compactedAt) }, 'record');
  return since.some(({ of }) => of === 'messages') ? 'nothing' : 'words';
}

/** @param opening whether this prompt brings the context's opening, and if so whether for the first time. */
export function carryAtPrompt(
  call: HookCall,
  opening: 'first' | 'again' | undefined,
  otherText: string,
): HookReply | undefined {
  if (!call.input.sessionId || switchedOffHooks(call.env).includes(SESSION_HOOK.command)) return undefined;
  const progress = readProgress(call);
  if (progress?.parcel) return send(call, progress.parcel, progress.turn, otherText);

  const need = opening && needOf(call);
  if (need === 'new' && opening === 'first') return carryIntoNewContext(call, otherText);
  // If the compression fails, the next prompt looks the same, and the context has the words already.
  const isAhead = (!progress?.isAhead || opening === 'first') && isAboutToCompact(call);
  const parcel = need === 'words' || isAhead ? wordsParcel(call) : undefined;
  if (parcel) return send(call, { ...parcel, isAhead }, 1, otherText);
  return progress?.isAhead && opening === 'first' ? send(call, undefined, 1) : undefined;
}
