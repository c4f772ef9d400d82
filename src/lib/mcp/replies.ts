import type { Allowance } from '../accounting/controls.js';
import type { Recall, Shortfall } from '../memory/recall/recall.js';

/** Short, because the receipt and its note together must stay within 70 tokens. */
const NOTES: Record<Shortfall | NonNullable<Allowance['limitedBy']>, string> = {
  'nothing-stored': 'Nothing is stored yet',
  'nothing-relevant': 'Nothing relevant found',
  'already-loaded': 'Already loaded from files',
  'already-held': 'Already in your context',
  budget: 'Raise tokenBudget',
  indexing: 'Still indexing',
  'kill-switch': 'Kill switch is on',
  muted: 'This agent is muted',
  'agent-budget': 'Capped by owner',
  'damaged-controls': 'control.json is damaged',
};

export function noteOn({ allowance, shortfall }: Recall): string | undefined {
  const cause = allowance.limitedBy ?? shortfall;
  return cause && NOTES[cause];
}

/** The slice is spliced in as it was counted. */
export function recallReply(result: Recall): string {
  return `{"memories":${result.text || '[]'},${JSON.stringify({ ...result.receipt, note: noteOn(result) }).slice(1)}`;
}
