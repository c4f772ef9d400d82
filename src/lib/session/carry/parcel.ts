// A record on its way into a context. Clients cut a hook's text, so a long one goes in parts, over several hooks.
// Each hook quotes the transcript anew: only how far the delivery has come is stored.
import { isCount } from '../../base/values.js';
import { type Quotation, wrap } from '../../conversations/dialogue/quote.js';
import type { HookCall } from '../call.js';
import { fitsClient, MAX_CONTEXT_SIZE } from '../slice-format.js';
import { readState, stateFile, writeState } from '../state.js';
import { carryFolder, type Origin, originIn } from './pending.js';

const CONTINUED = '\n[This record goes on in its next part.]';
/** Less than this is not worth the tags around it. */
const MIN_PART_CHARACTERS = 400;

export interface Parcel extends Origin {
  of: 'messages' | 'handoff';
  /** The size of the transcript when it was first quoted. */
  untilBytes: number;
  isAhead?: boolean;
  sentCharacters: number;
  partCount: number;
}

export interface Progress {
  /** Absent once it has all been sent. */
  parcel?: Parcel;
  /** Which of the session's start hooks has had its turn. They take turns in the order of their `--part`. */
  turn: number;
  /** The words went out before the compaction that they are for. */
  isAhead?: boolean;
}

function fileOf({ paths, input: { sessionId = '', agentId } }: HookCall): string {
  return stateFile(carryFolder(paths.home), sessionId, ...(agentId ? [agentId] : []));
}

function parcelIn(state: Record<string, unknown>): Parcel | undefined {
  const origin = originIn(state);
  const { of, untilBytes, sentCharacters, partCount } = state;
  if (!origin || (of !== 'messages' && of !== 'handoff')) return undefined;
  if (!isCount(untilBytes) || !isCount(sentCharacters) || !isCount(partCount)) return undefined;
  return { ...origin, of, untilBytes, sentCharacters, partCount, isAhead: state.isAhead === true };
}

export function readProgress(call: HookCall): Progress | undefined {
  const state = readState(fileOf(call));
  if (!state || !isCount(state.turn)) return undefined;
  return { parcel: parcelIn(state), turn: state.turn, isAhead: state.isAhead === true };
}

export function saveProgress(call: HookCall, { parcel, turn, isAhead }: Progress): void {
  writeState(fileOf(call), { ...parcel, turn, isAhead }, call.now);
}

/** Between two messages if that wastes little room, else at a line's end, else anywhere. */
function endWithin(text: string, characters: number): number {
  const breaks = [['\n<typed', '\n<reply'], ['\n'], [' ']].map((marks) =>
    Math.max(...marks.map((mark) => text.lastIndexOf(mark, characters))),
  );
  const isInPair = /[\ud800-\udbff]/.test(text.charAt(characters - 1));
  return breaks.find((end) => end > characters / 3) ?? characters - Number(isInPair);
}

/** As much of what is left as fits beside the hook's other text, and the parcel that then remains. */
export function nextPart(
  { client }: HookCall,
  parcel: Parcel,
  { attributes, body }: Quotation,
  otherText: string,
): { text: string; rest?: Parcel } {
  const left = body.slice(parcel.sentCharacters).replace(/^\n/, '');
  const fits = (text: string): boolean => fitsClient(client, `${text}\n${otherText}`);
  const numbered = `${attributes} part="${parcel.partCount + 1}"`;
  const whole = wrap({ attributes: parcel.partCount === 0 ? attributes : numbered, body: left });
  if (fits(whole)) return { text: whole };

  for (let room = Math.min(left.length, MAX_CONTEXT_SIZE); room > MIN_PART_CHARACTERS; room = Math.floor(room * 0.95)) {
    const end = endWithin(left, room);
    const text = wrap({ attributes: numbered, body: left.slice(0, end) + CONTINUED });
    const sentCharacters = body.length - left.length + end;
    if (fits(text)) return { text, rest: { ...parcel, sentCharacters, partCount: parcel.partCount + 1 } };
  }
  return { text: '', rest: parcel };
}
