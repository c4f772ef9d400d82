import type { Allowance } from '../control/controls.js';
import type { Recall, Shortfall } from '../memory/recall.js';

/** Short, because the receipt and its note together must stay within 70 tokens. */
const NOTES: Record<Shortfall | NonNullable<Allowance['limitedBy']>, string> = {
  'nothing-stored': 'Nothing is stored yet',
  'nothing-relevant': 'Nothing relevant found',
  'already-loaded': 'Already in your loaded instruction files',
  'already-held': 'Already in your context',
  budget: 'Raise tokenBudget',
  indexing: 'Still indexing; try again',
  'kill-switch': 'Kill switch is on',
  muted: 'This agent is muted',
  'agent-budget': 'Budget capped by the owner',
  'damaged-controls': 'control.json is damaged; tell the user',
};

export function noteOn({ allowance, shortfall }: Recall): string | undefined {
  const cause = allowance.limitedBy ?? shortfall;
  return cause && NOTES[cause];
}

/** The slice is spliced in as it was counted. */
export function recallReply(result: Recall): string {
  return `{"memories":${result.text || '[]'},${JSON.stringify({ ...result.receipt, note: noteOn(result) }).slice(1)}`;
}
