import type { Explanation } from '../lib/memory/recall/explain.js';
import type { Recall, Shortfall } from '../lib/memory/recall/recall.js';
import type { Receipt } from '../lib/memory/recall/receipt.js';
import { shortId } from '../lib/memory/store/record.js';
import { formatCount, plural, preview } from '../lib/text/display.js';

const SHORTFALLS: Record<Shortfall, string> = {
  'nothing-stored': 'There is nothing to recall here yet. Store a fact with: thrift remember "..."',
  'nothing-relevant': 'Nothing relevant was found.',
  'already-loaded': 'What is relevant is already loaded.',
  'already-held': 'What is relevant was already recalled.',
  budget: 'Relevant memory exists, but none of it fits the budget.',
  indexing: 'The store is still being indexed.',
};

const OUTCOMES: Record<Explanation['outcome'], string> = {
  chosen: 'chosen',
  'over-budget': 'left out: did not fit the budget',
  'below-floor': 'left out: below the relevance floor',
  duplicate: 'left out: the same text stands elsewhere',
  'already-loaded': 'left out: the client has loaded it',
  'already-held': 'left out: the context holds it',
  expired: 'left out: it has expired',
  superseded: 'left out: an exported copy that the store overrides',
};

/** Why the result is empty or smaller than asked for, if it is. */
export function noteOn({ allowance, shortfall, memories }: Recall): string | undefined {
  if (allowance.notice || !shortfall) return allowance.notice;
  return `${SHORTFALLS[shortfall]}${memories.length > 0 ? ' Only pinned memories are shown.' : ''}`;
}

export function describeReceipt(receipt: Receipt): string {
  const { injectedTokens, baselineTokens, savedTokens, skippedForBudget, skippedTokensForBudget, budgetPressure } =
    receipt;
  const difference = `${formatCount(Math.abs(savedTokens))} ${savedTokens < 0 ? 'more' : 'fewer'}`;
  const counts = `injected ${formatCount(injectedTokens)} / baseline ${formatCount(baselineTokens)} tokens (${difference} than sending all that is in scope)`;
  const skipped = `${plural(skippedForBudget, 'relevant piece')} (${plural(skippedTokensForBudget, 'token')}) did not fit`;
  return `Receipt: ${counts}, budget pressure ${budgetPressure}${skippedForBudget > 0 ? `: ${skipped}` : ''}`;
}

function grounds({ reason, score, matched }: Explanation): string {
  if (reason !== 'match') return reason;
  return `score ${score}, ${matched?.length ? `matches ${matched.join(' ')}` : 'beside a match'}`;
}

export function describeExplanation(explanation: Explanation): string {
  const { id, outcome, tokens, text } = explanation;
  return `${shortId(id)}  ${OUTCOMES[outcome]} (${grounds(explanation)}; ${plural(tokens, 'token')})\n    ${preview(text, 74)}`;
}
