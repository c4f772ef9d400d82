// The words that all three faces share. It runs in the browser too, so it imports nothing of Node's.

import type { BudgetPressure } from '../accounting/meter/rows.js';
import type { Charge } from '../accounting/meter/summary/tally.js';
import type { FindingKind } from '../memory/review/finding.js';
import { formatCount, plural } from '../text/display.js';
import { ago, dollars, folderName, localTime, percent, signed } from './formats.js';
import type {
  AgentView,
  Figures,
  FileView,
  InjectedMemory,
  MemoryOrder,
  MemoryState,
  MemoryView,
  Pricing,
  ReceiptView,
  Summary,
} from './views.js';

export const TREND_CAPTION = 'Tokens that Thrift kept out and added each day';
export const KILL_SWITCH_ON = 'Kill switch is on: agents get no memory';
export const KILL_SWITCH_EFFECT = 'No agent gets any memory, and the proxy stops trimming, until you turn it off.';
export const DELETE_EFFECT =
  'A deleted memory is no longer recalled. A teammate\'s stays in the team\'s file. You can undo this until "thrift compact" runs.';

export const TABS = ['Overview', 'Agents', 'Memories', 'Receipts', 'Timeline', 'Topics', 'Projects'] as const;

/** The hooks that add a reminder, and no memory. */
export const REMINDERS: readonly string[] = ['context-watch', 'pre-compact'];

/** The most memories that one change takes, which keeps it within the limit on a request's body. */
export const MAX_SELECTED = 500;

export const UNATTRIBUTED = 'unattributed';
export const UNATTRIBUTED_MEANING =
  'Unattributed is what names no project, such as the receipts of earlier releases and of the proxy.';

export const MEMORY_ORDERS: readonly MemoryOrder[] = ['newest', 'least-recalled', 'most-recalled'];

export const MEMORY_STATES: readonly MemoryState[] = ['active', 'pinned', 'disabled', 'expiring', 'expired'];

export const FIRST_STEPS = [
  { command: 'thrift tune', effect: 'See what would have saved most. It changes nothing.' },
  { command: 'thrift init', effect: 'Connect your agent, so that compaction keeps your words.' },
  { command: 'thrift tune --apply', effect: 'Change the settings that save.' },
  { command: 'thrift slim', effect: 'See a plan for a smaller instruction file.' },
  { command: 'thrift slim --apply', effect: 'Move what is rarely needed out of every request.' },
] as const;

export const NO_MEMORIES = 'Nothing is stored yet. Try: thrift remember "Money is stored as integer cents."';

/** `org`, `project shop`, `agent qa`. */
export function scopeName({
  scope,
  project,
  agentId,
  sessionId,
}: Pick<MemoryView, 'scope' | 'project' | 'agentId' | 'sessionId'>): string {
  if (scope === 'project' && project) return `project ${folderName(project.path)}`;
  const owner = scope === 'agent' ? agentId : scope === 'session' ? sessionId : undefined;
  return owner ? `${scope} ${owner}` : scope;
}

export function netBreakdown({ creditedTokens, chargedTokens }: Figures): string {
  return `${plural(creditedTokens, 'token')} kept out of contexts, ${formatCount(chargedTokens)} added by Thrift`;
}

const CHARGE_NAMES: Readonly<Record<Charge, string>> = {
  index: 'topic indexes',
  hook: 'hooks',
  tool: 'tool results',
  topics: 'opened topics',
  standing: 'tool names',
  schemas: 'tool definitions',
  other: 'other recalls',
};

/** `hooks 900, indexes 240`: what Thrift added, largest first. */
export function chargeList({ charges }: Summary): string {
  const made = Object.entries(charges).filter(([, tokens]) => tokens > 0);
  return made
    .sort(([, a], [, b]) => b - a)
    .map(([charge, tokens]) => `${CHARGE_NAMES[charge as Charge]} ${formatCount(tokens)}`)
    .join(', ');
}

export function offNotice({ projectsOff }: Summary): string | undefined {
  if (projectsOff.length === 0) return undefined;
  return `Thrift is off for ${projectsOff.map(folderName).join(', ')}. Run "thrift on" there to undo that.`;
}

export function filesBehind({ paths, memoryCount, runs, killSwitch, controlsFault }: Summary): FileView[] {
  return [
    { name: 'Store', path: paths.storePath, content: plural(memoryCount, 'memory', 'memories') },
    { name: 'Meter', path: paths.meterLogPath, content: plural(runs, 'receipt') },
    {
      name: 'Controls',
      path: paths.controlPath,
      content: controlsFault ? 'damaged' : `kill switch ${killSwitch ? 'on' : 'off'}`,
    },
  ];
}

export function moneyAssumptions({ basis, model, requestsPerContext, usdPerMillionTokens }: Pricing): string {
  if (usdPerMillionTokens === null) return `The price of ${model} is unknown. Name another with --model.`;
  const requests = plural(Math.round(requestsPerContext), 'request');
  return basis === 'history'
    ? `Estimates price a token as each project's own sessions did: mostly ${model}, with ${requests} in a context.`
    : `Estimates assume the list prices of ${model}, and ${requests} in a context.`;
}

const savedOrLost = (usd: number): string => (usd < 0 ? `lost ${dollars(-usd)}` : `saved ${dollars(usd)}`);

export function proxyVerdict({ proxy }: Summary): string | undefined {
  const { requests, pricedRequests, costUsd, savedUsd } = proxy;
  if (requests === 0) return undefined;
  if (pricedRequests === 0) return `${plural(requests, 'request')}, none with a known price.`;
  const effect = savedUsd < 0 ? `A loss of about ${dollars(-savedUsd)}` : `About ${dollars(savedUsd)} saved`;
  const priced = pricedRequests < requests ? `${formatCount(pricedRequests)} of ` : '';
  return `${effect} on ${priced}${plural(requests, 'request')} that cost ${dollars(costUsd)}. That is not in the saving above.`;
}

export const AGENTS_MEANING =
  'Each row counts what was kept out of contexts, less what Thrift added. The saving from slim and unload is counted at the session-start hook, so most other rows only cost. The overview adds what tune saved.';
export const PROJECTS_MEANING =
  "Saved is an estimate for slim and unload, less what Thrift added. A project's overview adds what tune saved.";

/** What an agent's figures do not show. */
export function agentNotes({ highPressureRuns, withheldRuns, proxySavedUsd: saved }: AgentView): string[] {
  return [
    ...(withheldRuns > 0 ? [`${plural(withheldRuns, 'recall')} withheld`] : []),
    ...(highPressureRuns > 0 ? [`${plural(highPressureRuns, 'recall')} short of budget`] : []),
    ...(saved === null ? [] : [`proxy ${savedOrLost(saved)}`]),
  ];
}

export function qualityVerdict({ pairedRuns: { pairs, sameOutcome } }: Summary): string | undefined {
  if (pairs === 0) return undefined;
  return `${formatCount(sameOutcome)} of ${plural(pairs, 'paired task')} ended the same with all memory and with a recall.`;
}

/** What the reader should know before trusting the sums. */
export function caveats({ runsWithoutNet, syntheticRuns, withheldRuns, warnings }: Summary): string[] {
  return [
    ...(withheldRuns > 0 ? [`Your controls withheld ${plural(withheldRuns, 'recall')}, which saved nothing.`] : []),
    ...(runsWithoutNet > 0
      ? [`The saving leaves out ${plural(runsWithoutNet, 'recall')} made by thrift-memory 0.0.7.`]
      : []),
    ...(syntheticRuns > 0 ? [`The sums include ${plural(syntheticRuns, 'test recall')}.`] : []),
    ...warnings,
  ];
}

const PRESSURE_MEANINGS: Readonly<Record<BudgetPressure, string>> = {
  none: 'all that was relevant fitted',
  low: 'some relevant memory did not fit',
  high: 'half or more of the relevant memory did not fit',
};

function netItemList({ netItems = {} }: ReceiptView): string {
  const items = Object.entries(netItems).map(
    ([item, tokens]) => `${CHARGE_NAMES[item as Charge] ?? item} ${signed(tokens)}`,
  );
  return items.length > 1 ? ` (${items.join(', ')})` : '';
}

function comparison({ baselineTokens, savedTokens }: ReceiptView): string {
  const rate = percent(savedTokens / baselineTokens);
  return `against loading all ${plural(baselineTokens, 'token')} in scope, it saved ${formatCount(savedTokens)} (${rate})`;
}

export function receiptNotes(receipt: ReceiptView): string[] {
  const { at, netTokens, budgetPressure, mode, taskId, outcome, synthetic, model, costUsd, savedUsd } = receipt;
  return [
    at > 0 && localTime(at).slice(0, 16),
    netTokens !== undefined && `net ${signed(netTokens)} tokens${netItemList(receipt)}`,
    receipt.baselineTokens > 0 && comparison(receipt),
    receipt.projectName,
    receipt.client,
    budgetPressure && !receipt.withheld && PRESSURE_MEANINGS[budgetPressure],
    mode && `${mode} memory`,
    taskId && `task ${taskId}`,
    outcome && `outcome ${outcome}`,
    synthetic && 'synthetic',
    model,
    costUsd !== undefined && `cost ${dollars(costUsd)}`,
    savedUsd !== undefined && savedOrLost(savedUsd),
  ].filter((note): note is string => !!note);
}

export function budgetSet(agentId: string, budgetTokens: number | null): string {
  if (budgetTokens === null) return `Cleared the budget of ${agentId}.`;
  return `Capped ${agentId} at ${plural(budgetTokens, 'token')} a recall.`;
}

const WITHHELD_BECAUSE: ReadonlyMap<string, string> = new Map([
  ['kill-switch', 'the kill switch was on'],
  ['muted', 'the agent was muted'],
  ['agent-budget', "the agent's budget was 0"],
  ['project-off', 'the project was off'],
  ['damaged-controls', 'control.json was damaged'],
]);

/** Why a receipt lists no memory. */
export function noMemoriesReason({ via, injectedTokens, withheld }: ReceiptView): string {
  if (withheld) return `Withheld: ${WITHHELD_BECAUSE.get(withheld) ?? withheld}. That saves nothing.`;
  if (via === 'proxy') return 'A proxied request: it carries a prompt, not memories.';
  return injectedTokens === 0 ? 'Nothing was sent.' : 'This receipt does not name its memories.';
}

export function injectedName({ origin, preview }: InjectedMemory): string {
  return preview ?? { file: 'Lines of a file', store: 'Changed since', deleted: 'No longer in the store' }[origin];
}

export function recallHistory({ recalls, lastRecalledAt }: MemoryView, now: number): string {
  return lastRecalledAt === null
    ? 'never recalled'
    : `recalled ${plural(recalls, 'time')}, last ${ago(lastRecalledAt, now)}`;
}

export const OFF_EFFECT =
  'No hook adds anything there, and nothing is recalled or saved through MCP. Nothing is deleted.';

export const projectSwitched = (name: string, isOff: boolean): string =>
  `Thrift is ${isOff ? 'off' : 'on'} in ${name}.`;

export const FINDING_NAMES: Readonly<Record<FindingKind, string>> = {
  conflict: 'Conflict',
  'missing-file': 'Missing file',
  duplicate: 'Duplicate',
  expired: 'Expired',
  'never-recalled': 'Never recalled',
};

export const NOTHING_TO_REVIEW = 'No memory is expired, idle, repeated or contradicted, or names a file that is gone.';
export const KEEP_EFFECT = 'Keeping says that a memory still holds: it no longer counts as expired or unused.';
