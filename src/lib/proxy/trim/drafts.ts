import type { OverBudgetReason } from '../../accounting/meter/proxy-row.js';
import { sum } from '../../base/values.js';
import type { Conversation } from './conversation.js';
import { type Cut, NO_CUT, planCut } from './cut.js';
import type { Entry, Trimming } from './entry.js';
import { applyEdits, type Edit } from './json-spans.js';

export interface TokenChange {
  before: number;
  after: number;
}

/** One form in which a request can go upstream. */
export interface Draft {
  /** Undefined when the client's own bytes go. */
  body: Buffer | undefined;
  tokens: TokenChange;
  /** The part of `tokens` that no earlier request held, from the model's last reply on. */
  newTokens: TokenChange;
  isFreshCut: boolean;
  overBudget?: OverBudgetReason;
}

export interface TrimPolicy {
  budgetTokens: number | undefined;
  /** The kill switch is on. */
  isSuspended: boolean;
}

interface Recipe {
  shortens: boolean;
  cut: Cut;
}

const UNTOUCHED: Recipe = { shortens: false, cut: NO_CUT };

function startOfLastReply(entries: readonly Entry[]): number {
  const last = entries.findLastIndex((entry) => entry.kind === 'reply');
  return entries.findLastIndex((entry, index) => index < last && entry.kind !== 'reply') + 1;
}

function listEdits({ list, entries }: Conversation, { dropped, moved }: Cut): Edit[] {
  if (dropped.size === 0) return [];
  const leaving = new Set([...moved.values()].flat());
  const arrivals = [...moved].map(([after, instructions]) => {
    const { end } = list.at(after);
    return { start: end, end, text: instructions.map((index) => `,${list.at(index).bytes}`).join('') };
  });
  const isGone = (index: number): boolean => dropped.has(index) && !entries[index]?.stripping;
  return [...arrivals, ...list.removeItems((index) => isGone(index) || leaving.has(index))];
}

function write(conversation: Conversation, { shortens, cut }: Recipe): Draft {
  const { bytes, entries, fixedTokens, list } = conversation;
  const edits = listEdits(conversation, cut);
  const apply = (change: Trimming, index: number): number => {
    for (const { start, end, text } of change.edits) {
      const offset = list.at(index).start;
      edits.push({ start: offset + start, end: offset + end, text });
    }
    return change.savedTokens;
  };
  const keptTokens = entries.map(({ tokens, shortening, unsigning, stripping }, index) => {
    if (cut.dropped.has(index)) return stripping ? tokens - apply(stripping, index) : 0;
    return (
      tokens - (shortens ? apply(shortening, index) : 0) - (index < cut.unsignBefore ? apply(unsigning, index) : 0)
    );
  });
  const tokensFrom = (position: number): TokenChange => {
    const fixed = position === 0 ? fixedTokens : 0;
    return {
      before: fixed + sum(entries.slice(position), (entry) => entry.tokens),
      after: fixed + sum(keptTokens.slice(position), (tokens) => tokens),
    };
  };
  return {
    body: edits.length > 0 ? applyEdits(bytes, edits) : undefined,
    tokens: tokensFrom(0),
    newTokens: tokensFrom(startOfLastReply(entries)),
    isFreshCut: cut.isFresh,
  };
}

/**
 * The form to send first, then those to try if the provider finds that signed reasoning follows another history
 * than it was signed over. That happens when a conversation began under other settings or without the proxy,
 * which its text does not show. Removing all such reasoning is always allowed, so it is the last resort.
 */
export function* draftsOf(conversation: Conversation, { budgetTokens, isSuspended }: TrimPolicy): Generator<Draft> {
  const { entries, hasServerState } = conversation;
  const isKeptByServer = hasServerState || entries.some((entry) => entry.isReference);
  const cut = budgetTokens === undefined || isKeptByServer ? NO_CUT : planCut(conversation, budgetTokens);
  const trimmed: Recipe = { shortens: !hasServerState, cut };

  const draft = (recipe: Recipe): Draft => {
    const written = write(conversation, recipe);
    // With the history on the server, the size of the prompt is unknown.
    if (budgetTokens === undefined || (written.tokens.after <= budgetTokens && !isKeptByServer)) return written;
    if (isSuspended) return { ...written, overBudget: 'kill-switch' };
    if (isKeptByServer) return { ...written, overBudget: 'server-state' };
    if (!recipe.shortens) return { ...written, overBudget: 'signed-history' };
    return { ...written, overBudget: cut.requiredTokens > budgetTokens ? 'required-content' : 'mid-turn' };
  };

  const [preferred, other] = isSuspended ? [UNTOUCHED, trimmed] : [trimmed, UNTOUCHED];
  yield draft(preferred);

  // A refusal that trimming cannot have caused is the client's to handle.
  if (!entries.some((entry) => entry.unsigning.edits.length > 0) || !write(conversation, trimmed).body) return;
  if (preferred.cut.unsignBefore === 0) yield draft(other);
  yield draft({ ...preferred, cut: { ...preferred.cut, unsignBefore: entries.length } });
}
