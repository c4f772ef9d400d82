import { sum } from '../../base/values.js';
import type { Conversation } from './conversation.js';
import type { Entry } from './entry.js';
import { splitTurns, type Turn } from './turns.js';

export interface Cut {
  /** Positions of the entries that go, but for any standing instructions in them. */
  dropped: ReadonlySet<number>;
  /** Instructions from dropped turns, by the position of the prompt that they must now follow. */
  moved: ReadonlyMap<number, number[]>;
  /** Reasoning before this position was signed over a history that the cut has changed. */
  unsignBefore: number;
  /** This request is the first to carry the cut, so the provider has not cached what is left. */
  isFresh: boolean;
  /** The least that the request could be cut to. */
  requiredTokens: number;
}

export const NO_CUT: Cut = { dropped: new Set(), moved: new Map(), unsignBefore: 0, isFresh: false, requiredTokens: 0 };

/** A cut frees this much of the room for history, so that many turns pass before the next one breaks the cache. */
const FREED_SHARE = 0.5;

const shortenedTokens = (entry: Entry): number => entry.tokens - entry.shortening.savedTokens;
const signedTokens = (entry: Entry): number => entry.unsigning.savedTokens;

/** What dropping the entry frees, besides its reasoning. */
function droppableTokens(entry: Entry): number {
  const standingTokens = entry.stripping ? entry.tokens - entry.stripping.savedTokens : 0;
  return shortenedTokens(entry) - signedTokens(entry) - standingTokens;
}

function positions(from: number, to: number): number[] {
  const all: number[] = [];
  for (let index = from; index < to; index++) all.push(index);
  return all;
}

function droppablePositions(entries: readonly Entry[], { start, end }: Turn): number[] {
  if (entries.slice(start, end).some((entry) => entry.keepsTurn)) return [];
  return positions(start, end).filter((index) => !entries[index]?.stays);
}

/** Anthropic takes a system message only after a user's, so those of dropped turns follow the next kept prompt. */
function moveInstructions(entries: readonly Entry[], turns: Turn[], dropped: Set<number>): Map<number, number[]> {
  const moved = new Map<number, number[]>();
  let waiting: number[] = [];
  for (const { start, firstReply, end } of turns) {
    const members = positions(start, end);
    if (members.some((index) => dropped.has(index))) {
      for (const index of members) if (!dropped.has(index)) waiting.push(index);
    } else if (waiting.length > 0) {
      moved.set(start + entries.slice(start, firstReply).findLastIndex((entry) => entry.kind === 'prompt'), waiting);
      waiting = [];
    }
  }
  return moved;
}

/**
 * Replays the conversation from its beginning and cuts wherever a turn opened above the budget. Earlier decisions
 * rest on earlier entries alone, so every later request repeats them, and the proxy has nothing to store.
 *
 *     budget 10, turns of 3     1 | 1 2 | 1 2 3 | 3 4 | 3 4 5 | 5 6
 *                                                ^ cut         ^ cut
 */
export function planCut({ entries, fixedTokens, format }: Conversation, budgetTokens: number): Cut {
  const turns = splitTurns(entries);
  const dropped = new Set<number>();
  const history: { positions: number[]; tokens: number }[] = [];
  let oldest = 0;
  let lastCut: Turn | undefined;
  // What a request holds is the sum of these three.
  let required = fixedTokens;
  let droppable = 0;
  let signed = 0;

  for (const turn of turns) {
    required += sum(entries.slice(turn.start, turn.firstReply), shortenedTokens);
    const room = budgetTokens - required;
    // Where no cut could meet the budget, the history would be lost for nothing.
    if (room >= 0 && droppable + signed > room) {
      for (let old = history[oldest]; old && droppable > room * (1 - FREED_SHARE); old = history[++oldest]) {
        droppable -= old.tokens;
        for (const index of old.positions) dropped.add(index);
      }
      signed = 0;
      lastCut = turn;
    }
    required += sum(entries.slice(turn.firstReply, turn.end), shortenedTokens);
    if (turn === turns.at(-1)) break;

    const members = droppablePositions(entries, turn);
    const tokens = sum(members, (index) => droppableTokens(entries[index] as Entry));
    const reasoning = sum(entries.slice(turn.start, turn.end), signedTokens);
    history.push({ positions: members, tokens });
    required -= tokens + reasoning;
    droppable += tokens;
    signed += reasoning;
  }
  return {
    dropped,
    moved: format === 'messages' ? moveInstructions(entries, turns, dropped) : NO_CUT.moved,
    unsignBefore: lastCut?.start ?? 0,
    isFresh: lastCut?.firstReply === entries.length,
    requiredTokens: required,
  };
}
