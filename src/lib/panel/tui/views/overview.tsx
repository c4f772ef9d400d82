import type { ReactElement } from 'react';
import { savingLines } from '../../../accounting/saving/wording.js';
import { lossAdvice, noBillReason, nothingSaved, savingNotes } from '../../bill/wording.js';
import { toneOf } from '../../columns.js';
import { narrowedTo } from '../../empty.js';
import { dayName } from '../../formats.js';
import type { Narrowing, Overview } from '../../views.js';
import { caveats, FIRST_STEPS, proxyVerdict, qualityVerdict, TREND_CAPTION } from '../../wording.js';
import { ScrollPane } from '../dialogs/reader.js';
import { useRead, useShell } from '../shell.js';
import { type Line, muted, padded, wrap } from '../text.js';
import { billLines, changeLines } from './bill.js';
import { chartLines } from './chart.js';

const LABEL_COLUMNS = 10;
const CHART_ROWS = 7;

function headLines({ summary, bill: { checks } }: Overview, narrowing: Narrowing, width: number): Line[] {
  if (!checks) return [];
  const { saving } = summary;
  if (saving.sources.length === 0) return wrap(nothingSaved(narrowing), width, { bold: true });
  const [headline = '', ...sources] = savingLines(saving);
  const advice = lossAdvice(summary);
  return [
    ...wrap(headline, width, { tone: toneOf(saving.netUsd), bold: true }),
    ...sources.flatMap((source) => wrap(source, width)),
    ...checks.flatMap(({ message, isLoss }) => wrap(message, width, { tone: isLoss ? 'loss' : undefined })),
    ...(advice ? wrap(advice, width, { tone: 'cost' }) : []),
  ];
}

function factLines({ summary, files, bill: { bill } }: Overview, width: number): Line[] {
  const facts: (readonly [string, string | undefined])[] = [
    ['Saving', summary.saving.sources.length > 0 ? savingNotes(summary).join(' ') : undefined],
    ['Bill', bill?.requests ? [...bill.notes, ...bill.changeNotes].join(' ') : undefined],
    ['Quality', qualityVerdict(summary)],
    ['Proxy', proxyVerdict(summary)],
    ...caveats(summary).map((caveat) => ['Note', caveat] as const),
    ...files.map(({ name, path, content }) => [name, `${path} (${content})`] as const),
  ];
  return facts.flatMap(([label, text]) =>
    (text ? wrap(text, width - LABEL_COLUMNS) : []).map((line, at) => [
      muted(padded(at === 0 ? label : '', LABEL_COLUMNS)),
      ...line,
    ]),
  );
}

function trendLines({ trend }: Overview, width: number): Line[] {
  const bars = trend.map(({ day, netSavedTokens }) => ({ label: dayName(day), amount: netSavedTokens }));
  if (bars.every(({ amount }) => amount === 0)) return [];
  return [[{ text: `${TREND_CAPTION}, net`, bold: true }], ...chartLines(bars, width, CHART_ROWS)];
}

export function OverviewView(): ReactElement {
  const { width, narrowing } = useShell();
  const { data: overview, error = '' } = useRead((panel) => panel.overview(narrowing));
  if (!overview) return <ScrollPane lines={wrap(error, width, { tone: 'loss' })} hints={[]} />;

  const { bill } = overview.bill;
  const noBill = noBillReason(overview.bill, narrowing);
  const isNew = overview.summary.saving.sources.length === 0 && !narrowedTo(narrowing);
  const blocks = [
    headLines(overview, narrowing, width),
    ...(bill && !noBill
      ? [billLines(bill, width), changeLines(bill, width)]
      : [wrap(noBill ?? '', width, { tone: 'muted' })]),
    isNew ? FIRST_STEPS.flatMap(({ command, effect }) => wrap(`${command.padEnd(21)}${effect}`, width)) : [],
    trendLines(overview, width),
    factLines(overview, width),
  ];
  return (
    <ScrollPane lines={blocks.flatMap((lines) => (lines.length > 0 ? [...lines, []] : [])).slice(0, -1)} hints={[]} />
  );
}
