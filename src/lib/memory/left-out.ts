// What a recall keeps back although it is relevant, and how it says so.
import { countTokens } from '../text/tokens.js';
import type { Room, Slice } from './pack.js';
import type { LeftOut, RecallRequest } from './request.js';
import type { Candidate } from './select.js';

const FILE_LABEL_TOKENS = 12;

/** Drops the pieces of rationed files that come after their share is used up. */
export function rationed(candidates: readonly Candidate[], ration: RecallRequest['ration']): readonly Candidate[] {
  if (!ration) return candidates;
  const framed = new Set<string>();
  let leftTokens = ration.tokens;
  return candidates.filter(({ piece, path }) => {
    if (path === undefined || !ration.files.has(path)) return true;
    const section = `${path}:${piece.section}`;
    const tokens = piece.tokens + 1 + (framed.has(section) ? 0 : piece.frameTokens + FILE_LABEL_TOKENS);
    if (tokens > leftTokens) return false;
    leftTokens -= tokens;
    framed.add(section);
    return true;
  });
}

export function leftOutOf(relevant: readonly Candidate[], chosen: readonly Candidate[], unlisted: number): LeftOut {
  const files = new Set(relevant.flatMap(({ path }) => path ?? []));
  for (const { path } of chosen) files.delete(path as string);
  return { pieces: relevant.length - chosen.length + unlisted, files: [...files] };
}

export function footerAlone(footer: string, room: Room): Slice {
  const tokens = countTokens(footer);
  const fits = tokens <= room.budgetTokens && footer.length <= room.maxCharacters;
  return fits ? { chosen: [], text: footer, tokens } : { chosen: [], text: '', tokens: 0 };
}
