import { curveLines } from '../../lib/bill/tune/chart.js';
import { LIFETIME_WORDS } from '../../lib/bill/tune/overrides.js';
import type { AppliedSetting, Saving, TuneChange, TuneReport } from '../../lib/bill/tune/report.js';
import { hasLittleHistory, isApplicable } from '../../lib/bill/tune/tune.js';
import { findClient } from '../../lib/clients/registry.js';
import { formatCount, plural } from '../../lib/text/display.js';
import { dollars, fromTo, HALF_CENT, percent } from '../../lib/text/figures.js';
import { wrap } from '../audit/terminal.js';

export interface View {
  columns: number | undefined;
  /** As given with `--client`. */
  client?: string;
  /** As given with `--only`. */
  only: readonly string[];
  /** The command that applies what is shown. Absent while applying. */
  applyCommand?: string;
}

const COLUMNS = { least: 60, piped: 80, most: 100 };
const SUBJECTS = { compaction: 'the compaction point', cache: "the cache's lifetime", pause: 'the hold after a pause' };

const nameOf = (client: string): string => findClient(client)?.name ?? client;

function savingWords({ savedUsd, savedShare }: Saving): string {
  const { low, high } = savedUsd;
  if (high <= 0) return low === 0 ? 'Saves nothing here' : `Costs ${fromTo({ low: -high, high: -low }, dollars)} more`;
  if (low < 0) return `Saves ${dollars(high)} at best, and costs ${dollars(-low)} more at worst`;
  return `Saves ${fromTo(savedUsd, dollars)}, or ${fromTo(savedShare, percent)} of the bill`;
}

function titleOf({ sessions, dayCount, requests, totalUsd, since }: TuneReport, client?: string): string {
  if (requests === 0)
    return `Thrift found no sessions ${client ? `of ${nameOf(client)}` : 'on this machine'}${since ? ` since ${since}` : ''}.`;
  const cost = totalUsd === null ? 'used no model with a known price' : `cost ${dollars(totalUsd)} at list prices`;
  return `Your ${plural(sessions, 'session')} over ${plural(dayCount, 'day')} ${cost}.`;
}

function whyNothing(report: TuneReport, { only }: View): string {
  if (only.join() === 'pause') return 'The hold is on already, or your client cannot have one.';
  const mayCompact = only.length === 0 || only.includes('compaction');
  if (hasLittleHistory(report))
    return `That is too little history to propose a change.${mayCompact ? ' To set a compaction point all the same, add --compact-at 200000.' : ''}`;
  return report.totalUsd === null
    ? 'No change can be priced.'
    : 'No change would have saved enough, so Thrift proposes none.';
}

export function renderTune(report: TuneReport, view: View): string {
  const { changes, rejected, together, curves, checks, notes, totalUsd } = report;
  const columns = Math.min(Math.max(view.columns || COLUMNS.piped, COLUMNS.least), COLUMNS.most);
  const text = (sentence: string, indent = ''): string[] =>
    wrap(sentence, columns - indent.length).map((line) => indent + line);
  const changeLines = (change: TuneChange, at: number): string[] => [
    ...wrap(`${at + 1}. ${change.message}`, columns, '   '),
    ...(totalUsd ? text(`${savingWords(change)}.`, '   ') : []),
    ...change.remarks.flatMap((remark) => text(remark, '   ')),
    ...(isApplicable(change, view.client) ? [] : [`   $ ${change.command}`]),
  ];
  const isShort = hasLittleHistory(report);
  const others = rejected
    .filter(({ savedUsd }) => Math.max(-savedUsd.low, savedUsd.high) >= HALF_CENT)
    .flatMap((change) => wrap(`- ${change.message} ${savingWords(change)}.`, columns, '  '));
  const charts = curves.filter(({ proposedTokens }) => proposedTokens !== null);
  const canApply = view.applyCommand && changes.some((change) => isApplicable(change, view.client));
  return [
    text(titleOf(report, view.client)),
    checks.flatMap(({ message }) => text(message)),
    ...(changes.length > 0 ? changes.map(changeLines) : [text(whyNothing(report, view))]),
    together ? text(`These savings overlap. In all, what --apply sets ${savingWords(together).toLowerCase()}.`) : [],
    ...charts.map((curve) => [
      `What ${nameOf(curve.client)} would have cost, by compaction point in tokens:`,
      ...curveLines(curve, columns),
    ]),
    others.length > 0 && !isShort ? ['Not proposed:', ...others] : [],
    notes.flatMap((note) => text(note)),
    canApply ? [`Nothing was changed. To set this: ${view.applyCommand}`] : [],
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

function appliedLine({ client, value, file }: AppliedSetting): string {
  const name = nameOf(client);
  if (value === true) return `Set Thrift to hold a prompt in ${name}, once, before an expensive return.`;
  const effect =
    typeof value === 'number'
      ? `compact at ${formatCount(value)} tokens`
      : `keep its cache for ${LIFETIME_WORDS[value]}`;
  return `Set ${name} to ${effect} from its next session, in ${file}.`;
}

export function renderApplied(applied: readonly AppliedSetting[]): string {
  if (applied.length === 0) return 'Nothing was changed.';
  const next = 'Run "thrift tune" in a few days to see what it really saved. "thrift tune --undo" takes it back.';
  return [...applied.map(appliedLine), next].join('\n');
}

export function renderRestored({ restored, left }: Pick<TuneReport, 'restored' | 'left'>): string {
  const lines = [
    ...restored.map(({ id, client, file }) =>
      file
        ? `Restored ${SUBJECTS[id]} of ${nameOf(client)} in ${file}.`
        : `Ended ${SUBJECTS[id]} in ${nameOf(client)}.`,
    ),
    ...left.map(
      ({ id, client, file }) => `Left ${SUBJECTS[id]} of ${nameOf(client)} in ${file}, since you have changed it.`,
    ),
  ];
  return lines.join('\n') || 'There is nothing to undo: "thrift tune" has set nothing.';
}
