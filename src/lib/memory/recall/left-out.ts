// What a recall keeps back although it is relevant, and how it says so.
import { countTokens } from '../../text/tokens.js';
import { isTopic } from '../../topics/reach.js';
import type { Room, Slice } from './pack.js';
import type { LeftOut } from './request.js';
import type { Candidate } from './select.js';

const FILE_LABEL_TOKENS = 12;
/** An agent that is pointed to a file reads all of it, so the file must come close to the best match. */
const NAMED_SHARE = 0.7;

/** Drops the pieces of topics that come after their share is used up. */
export function rationed(
  candidates: readonly Candidate[],
  topicBudgetTokens: number | undefined,
): readonly Candidate[] {
  if (topicBudgetTokens === undefined) return candidates;
  const framed = new Set<string>();
  let leftTokens = topicBudgetTokens;
  return candidates.filter(({ piece, path }) => {
    if (path === undefined || !isTopic(path)) return true;
    const section = `${path}:${piece.section}`;
    const tokens = piece.tokens + 1 + (framed.has(section) ? 0 : piece.frameTokens + FILE_LABEL_TOKENS);
    if (tokens > leftTokens) return false;
    leftTokens -= tokens;
    framed.add(section);
    return true;
  });
}

export function leftOutOf(relevant: readonly Candidate[], chosen: readonly Candidate[], unlisted: number): LeftOut {
  const leastScore = (relevant[0]?.score ?? 0) * NAMED_SHARE;
  const files = new Set(relevant.flatMap(({ path, score = 0 }) => (path && score >= leastScore ? path : [])));
  for (const { path } of chosen) files.delete(path as string);
  return { pieces: relevant.length - chosen.length + unlisted, files: [...files] };
}

export function footerAlone(footer: string, room: Room): Slice {
  const tokens = countTokens(footer);
  const fits = tokens <= room.budgetTokens && footer.length <= room.maxCharacters;
  return fits ? { chosen: [], text: footer, tokens } : { chosen: [], text: '', tokens: 0 };
}
