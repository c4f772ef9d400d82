// The bill, the saving and a conversation's course in words. It runs in the browser too.
import { shareBasis } from '../../accounting/saving/wording.js';
import type { Curve, TuneChange } from '../../bill/tune/report.js';
import type { Cause } from '../../conversations/conversation.js';
import { plural } from '../../text/display.js';
import { fromTo } from '../../text/figures.js';
import { type Narrowed, narrowedTo } from '../empty.js';
import { compact, dollars, localTime, percent } from '../formats.js';
import type { Bill, BillState, ConversationView, Summary } from '../views.js';
import { chargeList, moneyAssumptions } from '../wording.js';

export const CAUSE_NAMES: Readonly<Record<Cause, string>> = {
  system: 'System',
  instructions: 'Instructions',
  skills: 'Skills',
  mcp: 'MCP servers',
  hooks: 'Hooks',
  prompts: 'Prompts',
  'tool-results': 'Tool results',
  output: 'Output',
  other: 'Other',
};

export const READING = "Reading the clients' transcripts…";
export const NO_CHANGES = 'No change would have saved enough to be worth making.';
export const NO_COURSE = 'No transcript has this conversation, so its size and cost are unknown.';

export const billed = ({ unit }: Bill, amount: number): string =>
  unit === 'usd' ? dollars(amount) : `${compact(amount)} tokens`;

export const billSpan = ({ requests, dayCount }: Bill): string =>
  `${plural(requests, 'request')} in ${plural(dayCount, 'day')}`;

/** Why there is no bill to show, if there is none. */
export function noBillReason({ bill, isReading, fault }: BillState, narrowing: Narrowed): string | undefined {
  if (isReading) return READING;
  return fault ?? (bill?.requests ? undefined : `No transcript has a request${narrowedTo(narrowing)}.`);
}

export const nothingSaved = (narrowing: Narrowed): string =>
  `Thrift has saved nothing and cost nothing${narrowedTo(narrowing) || ' yet'}.`;

/** What the figures of the saving rest on. */
export function savingNotes(summary: Summary): string[] {
  const { saving, pricing, chargedTokens } = summary;
  return [
    shareBasis(saving),
    ...(chargedTokens > 0 ? [`Thrift added these tokens: ${chargeList(summary)}.`] : []),
    ...(saving.sources.some(({ basis }) => basis === 'estimated') ? [moneyAssumptions(pricing)] : []),
  ];
}

export function lossAdvice({ saving: { netUsd, sources } }: Summary): string | undefined {
  const [worst] = sources.toSorted((a, b) => (a.usd ?? 0) - (b.usd ?? 0));
  if ((netUsd ?? 0) >= 0) return undefined;
  if (worst?.id === 'tune') return '"thrift tune --undo" restores your old settings.';
  return sources.length === 1
    ? 'Only tune, slim and unload save money. "thrift tune" shows which would.'
    : 'Lower the budgets of the agents that cost most. "thrift panel agents" lists them.';
}

export const changeSaving = ({ savedUsd, savedShare }: TuneChange): string =>
  `${fromTo(savedUsd, dollars)} (${fromTo(savedShare, percent)} of the bill)`;

export const curveCaption = ({ client }: Curve): string =>
  `What ${client} would have cost, by the tokens at which it compacts`;

export function conversationFacts({ id, project, client, firstAt, usd, netSavedTokens }: ConversationView): string {
  const net = `Thrift ${netSavedTokens < 0 ? 'added' : 'kept out'} ${plural(Math.abs(netSavedTokens), 'token')} net`;
  const facts = [localTime(firstAt).slice(0, 16), project, client, usd && dollars(usd), netSavedTokens && net, id];
  return facts.filter(Boolean).join(' · ');
}
