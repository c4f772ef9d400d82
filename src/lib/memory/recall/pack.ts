import { countTokens, growingTextCounter } from '../../text/tokens.js';
import type { Candidate } from './select.js';

/** Counting a whole slice is the slow part, so only this many near misses are tried exactly. */
const EXACT_TRIALS = 3;
const FILE_LABEL_TOKENS = 12;
const CHARACTERS_PER_FRAME_TOKEN = 5;

export interface Room {
  budgetTokens: number;
  maxCharacters: number;
  limit: number;
}

export interface Emitter {
  emit(chosen: readonly Candidate[]): string;
  tokensPerMemory: number;
}

export interface Slice {
  chosen: Candidate[];
  text: string;
  tokens: number;
}

/**
 * Takes candidates in order, passing over those that do not fit. Stored counts find the edge of the budget quickly;
 * what is returned was counted as emitted, so the budget holds whatever the estimates were.
 */
export function pack(candidates: readonly Candidate[], room: Room, emitter: Emitter): Slice {
  const count = growingTextCounter();
  const measure = (chosen: Candidate[]): Slice => {
    const text = chosen.length === 0 ? '' : emitter.emit(chosen);
    return { chosen, text, tokens: count(text) };
  };
  const fits = (tokens: number, characters: number): boolean =>
    tokens <= room.budgetTokens && characters <= room.maxCharacters;

  let exact = measure([]);
  let added = { chosen: [] as Candidate[], tokens: 0, characters: 0 };
  const settle = (): void => {
    const all = [...exact.chosen, ...added.chosen];
    let trial = added.chosen.length === 0 ? exact : measure(all);
    while (!fits(trial.tokens, trial.text.length)) {
      const excess = Math.max(1 - room.budgetTokens / trial.tokens, 1 - room.maxCharacters / trial.text.length);
      const keep = Math.min(trial.chosen.length - 1, Math.floor(trial.chosen.length * (1 - excess)));
      trial = measure(all.slice(0, Math.max(keep, exact.chosen.length)));
    }
    exact = trial;
    added = { chosen: [], tokens: 0, characters: 0 };
  };

  let trials = EXACT_TRIALS;
  for (const candidate of candidates) {
    if (exact.chosen.length + added.chosen.length >= room.limit) break;
    const { piece, path } = candidate;
    const frame = emitter.tokensPerMemory + piece.frameTokens + (path ? FILE_LABEL_TOKENS : 0);
    const characters = piece.text.length + frame * CHARACTERS_PER_FRAME_TOKEN;
    const seemsToFit = (): boolean =>
      fits(exact.tokens + added.tokens + piece.tokens + frame, exact.text.length + added.characters + characters);

    if (!seemsToFit()) settle();
    // The first is always counted exactly, since a format may wrap the whole slice.
    if (seemsToFit() && exact.chosen.length > 0) {
      added.chosen.push(candidate);
      added.tokens += piece.tokens + frame;
      added.characters += characters;
    } else if (
      trials > 0 &&
      fits(
        exact.tokens + piece.tokens + (path ? 0 : emitter.tokensPerMemory * 0.75) - 1,
        exact.text.length + piece.text.length,
      )
    ) {
      const trial = measure([...exact.chosen, candidate]);
      if (fits(trial.tokens, trial.text.length)) exact = trial;
      else if (exact.chosen.length > 0) trials--;
    }
  }
  settle();
  return exact;
}

export function footerAlone(footer: string, room: Room): Slice {
  const tokens = countTokens(footer);
  const fits = tokens <= room.budgetTokens && footer.length <= room.maxCharacters;
  return fits ? { chosen: [], text: footer, tokens } : { chosen: [], text: '', tokens: 0 };
}
