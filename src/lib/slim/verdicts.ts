import { sum } from '../base/values.js';
import { type MarkdownDocument, type Section, textOf } from '../text/markdown.js';
import { type Passage, rangeOf, titleOf } from './passages.js';
import { type Assessment, assess, isReference } from './signals.js';

export type Choice = 'keep' | 'move';

export interface Verdict {
  choice: Choice;
  reason: string;
}

/** Where a line of a file that is already slimmed stands now. */
export interface Place {
  /** The topic's path. Absent for the core. */
  topic?: string;
  /** Added since the file was slimmed. */
  isNew: boolean;
}

export interface Constraints {
  holdsImport: (passage: Passage) => boolean;
  /** By line number. */
  places: ReadonlyMap<number, Place>;
}

/** Doubtful passages stay, best first, until the core reaches this share of the file. */
const CORE_SHARE = 0.22;
const MIN_CORE_TOKENS = 550;
const MIN_DOUBTFUL_SCORE = 1.5;
/** With fewer rules than this among its passages, a file is probably in a language that has no word list. */
const MIN_RULE_SHARE = 0.03;
/** Less than this costs about as much to name in the index as to keep. */
const MIN_MOVED_TOKENS = 20;

const keep = (reason: string): Verdict => ({ choice: 'keep', reason });
const move = (reason: string): Verdict => ({ choice: 'move', reason });

/** Where the wording tells nothing, position must do: authors put the points that matter most first. */
function favourFirstItems(assessments: ReadonlyMap<Passage, Assessment>): void {
  if (sum(assessments.values(), ({ isRule }) => Number(isRule)) >= assessments.size * MIN_RULE_SHARE) return;
  let tokens = 0;
  for (const [passage, assessment] of assessments) {
    if (passage.blocks[0]?.kind !== 'item' || assessment.score < 0) continue;
    tokens += passage.tokens;
    if (tokens > MIN_CORE_TOKENS) return;
    if (assessment.score < MIN_DOUBTFUL_SCORE)
      Object.assign(assessment, { score: MIN_DOUBTFUL_SCORE, reason: 'among the first points' });
  }
}

function byWording(
  assessments: ReadonlyMap<Passage, Assessment>,
  keptTokens: number,
  fileTokens: number,
): Set<Passage> {
  const ranked = [...assessments].sort(
    ([, one], [, other]) => Number(other.isFirm) - Number(one.isFirm) || other.score - one.score,
  );
  const kept = new Set<Passage>();
  let room = Math.max(MIN_CORE_TOKENS, fileTokens * CORE_SHARE) - keptTokens;
  for (const [passage, { isFirm, score }] of ranked) {
    if (!isFirm && (score < MIN_DOUBTFUL_SCORE || passage.tokens > room)) continue;
    kept.add(passage);
    room -= passage.tokens;
  }
  return kept;
}

/** A section that was added to the core is judged afresh. All else stays where the last plan, or an editor, put it. */
function asBefore(passage: Passage, places: Constraints['places']): Verdict | undefined {
  const place = places.get(rangeOf(passage).from);
  if (place?.topic !== undefined) return move('already in a topic');
  const isInNewSection = place?.isNew && places.get(passage.section.heading?.from ?? 0)?.isNew;
  return place && !isInNewSection ? keep('already in the core') : undefined;
}

function settled(passage: Passage, { holdsImport, places }: Constraints): Verdict | undefined {
  if (passage.section.load === 'always') return keep('marked thrift:always');
  if (holdsImport(passage)) return keep('an @ import');
  if (passage.section.load === 'on-demand') return move('marked thrift:on-demand');
  return asBefore(passage, places);
}

function whyMoved(document: MarkdownDocument, passage: Passage): string {
  if (isReference(passage.section)) return 'reference material';
  const listing = passage.blocks.filter(({ kind }) => kind === 'code' || kind === 'row');
  const isMostlyListing =
    sum(listing, (block) => textOf(document, block).length) * 2 > textOf(document, rangeOf(passage)).length;
  return isMostlyListing ? 'commands, examples or tables' : 'for one kind of task';
}

export function suggest(
  document: MarkdownDocument,
  passages: readonly Passage[],
  constraints: Constraints,
): Map<Passage, Verdict> {
  const assessments = assess(document, passages, titleOf(document));
  favourFirstItems(assessments);
  const verdicts = new Map<Passage, Verdict>();
  for (const passage of passages) {
    const verdict = settled(passage, constraints);
    if (!verdict) continue;
    verdicts.set(passage, verdict);
    assessments.delete(passage);
  }

  const settledTokens = sum(verdicts, ([{ tokens }, { choice }]) => (choice === 'keep' ? tokens : 0));
  const kept = byWording(
    assessments,
    settledTokens,
    sum(passages, ({ tokens }) => tokens),
  );
  const leaving = new Map<Section, number>();
  for (const passage of passages) {
    if (kept.has(passage) || verdicts.get(passage)?.choice === 'keep') continue;
    leaving.set(passage.section, (leaving.get(passage.section) ?? 0) + passage.tokens);
  }
  for (const [passage, { reason }] of assessments) {
    if (kept.has(passage)) verdicts.set(passage, keep(reason));
    else if ((leaving.get(passage.section) ?? 0) < MIN_MOVED_TOKENS) verdicts.set(passage, keep('too short to move'));
    else verdicts.set(passage, move(whyMoved(document, passage)));
  }
  return verdicts;
}
