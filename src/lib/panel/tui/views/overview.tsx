import { type ReactElement, useState } from 'react';
import { formatCount, plural } from '../../../text/display.js';
import { toneOf } from '../../columns.js';
import { dollars, percent, signed } from '../../formats.js';
import type { FileView, Summary } from '../../views.js';
import {
  AGAINST_EVERYTHING,
  caveats,
  chargeList,
  FIRST_STEPS,
  hasNetFigures,
  hasNoFigures,
  moneyAssumptions,
  NOTHING_NARROWED,
  netAdvice,
  netBreakdown,
  proxyVerdict,
  qualityVerdict,
} from '../../wording.js';
import { ScrollPane } from '../dialogs/reader.js';
import { useKeys } from '../keyboard.js';
import { type Hint, useRoom } from '../lines.js';
import { useRead, useShell } from '../shell.js';
import { type Line, lineWidth, muted, padded, type Span, wrap } from '../text.js';
import { adviceLines, billLines } from './bill.js';
import { chartLines } from './chart.js';

const LABEL_COLUMNS = 12;
const CHART_ROWS = { least: 5, most: 14 };

function labelled(label: string, lines: readonly Line[], style: Omit<Span, 'text'> = { tone: 'muted' }): Line[] {
  return lines.map((line, at) => [{ ...style, text: padded(at === 0 ? label : '', LABEL_COLUMNS) }, ...line]);
}

/** On one line if they padded, and otherwise one below the other. */
function sideBySide(parts: readonly Line[], width: number): Line[] {
  const joined = parts.flatMap((part, at) => (at === 0 ? part : [{ text: '  ' }, ...part]));
  return lineWidth(joined) <= width ? [joined] : [...parts];
}

function figureLines(summary: Summary, width: number): Line[] {
  const { netSavedTokens, estimatedUsd, runs } = summary;
  const advice = netAdvice(summary);
  const net: Line[] = [
    [{ text: `${signed(netSavedTokens)} tokens`, tone: toneOf(netSavedTokens), bold: true }],
    [{ text: dollars(estimatedUsd), bold: true }, muted(' estimated')],
  ];
  const sums = Object.entries({
    Baseline: formatCount(summary.baselineTokens),
    Injected: formatCount(summary.injectedTokens),
    Saved: formatCount(summary.savedTokens),
    Rate: percent(summary.savingsRatio),
  }).map(([name, text]): Line => [{ text: `${name} ` }, { text, bold: true }]);
  const netLines = [
    ...sideBySide(net, width),
    ...wrap(netBreakdown(summary), width, { tone: 'muted' }),
    ...(advice ? wrap(advice, width, { tone: 'cost' }) : []),
  ];
  const sumLines = [
    ...sideBySide(sums, width),
    ...wrap(`${plural(runs, 'run')}, ${AGAINST_EVERYTHING}`, width, { tone: 'muted' }),
  ];
  return [...labelled('Net saving', netLines, { bold: true }), ...labelled('Receipts', sumLines, { bold: true })];
}

function factLines(summary: Summary, files: readonly FileView[], width: number): Line[] {
  const facts: (readonly [string, string | undefined])[] = [
    ['Put in', chargeList(summary)],
    ['Quality', qualityVerdict(summary)],
    ['Proxy', proxyVerdict(summary)],
    ['Money', hasNoFigures(summary) ? undefined : moneyAssumptions(summary.pricing)],
    ...caveats(summary).map((caveat) => ['Note', caveat] as const),
    ...files.map(({ name, path, content }) => [name, `${path} (${content})`] as const),
  ];
  return facts.flatMap(([label, text]) => (text ? labelled(label, wrap(text, width)) : []));
}

function firstSteps(width: number): Line[] {
  const steps = FIRST_STEPS.flatMap(({ command, effect }) =>
    sideBySide([[{ text: command.padEnd(20), tone: 'accent' }], ...wrap(effect, width)], width),
  );
  return [
    [],
    [{ text: 'No receipts yet.', bold: true }],
    [{ text: 'To get started, run these in a project:' }],
    [],
    ...steps,
    [],
  ];
}

export function OverviewView(): ReactElement {
  const { width, isActive, narrowing } = useShell();
  const { data: overview, error = '' } = useRead((panel) => panel.overview(narrowing));
  const { summary, trend = [], files = [], bill = {} } = overview ?? {};
  const [isFlipped, setFlipped] = useState(false);
  const showsNet = trend.some(hasNetFigures) !== isFlipped;
  const hints: Hint[] = [['c', showsNet ? 'chart the receipts' : 'chart the net saving']];
  const room = useRoom(hints);
  useKeys({ c: () => setFlipped(!isFlipped) }, isActive);

  if (!summary) return <ScrollPane lines={wrap(error, width, { tone: 'loss' })} hints={[]} />;
  const inner = width - LABEL_COLUMNS;
  const { advice = [], notes = [] } = bill.bill?.requests ? bill.bill : {};
  const lead = [
    ...labelled('The bill', billLines(bill, inner), { bold: true }),
    ...labelled('Save most', adviceLines(advice.slice(0, 1), inner), { bold: true }),
  ];
  const facts = [
    ...labelled('Then', adviceLines(advice.slice(1), inner)),
    ...labelled(
      'Bill',
      notes.flatMap((note) => wrap(note, inner)),
    ),
    ...factLines(summary, files, inner),
  ];
  const nothing = narrowing.project || narrowing.since ? [[], ...wrap(NOTHING_NARROWED, width), []] : firstSteps(width);
  if (hasNoFigures(summary))
    return <ScrollPane lines={[...(bill.bill?.requests ? lead : []), ...nothing, ...facts]} hints={[]} />;

  const caption = showsNet ? 'Net tokens saved on each active day' : `Tokens saved, ${AGAINST_EVERYTHING}`;
  const top = [
    ...lead,
    ...figureLines(summary, inner),
    [],
    ...labelled('Daily flow', [[muted(caption)]], { bold: true }),
  ];
  const spareRows = room - top.length - facts.length;
  const chartRows = Math.max(CHART_ROWS.least, Math.min(CHART_ROWS.most, spareRows - 1));
  const bars = trend.map(({ day, netSavedTokens, savedTokens }) => ({
    day,
    amount: showsNet ? netSavedTokens : savedTokens,
  }));
  const gap = spareRows > chartRows ? [[]] : [];
  return <ScrollPane lines={[...top, ...chartLines(bars, width, chartRows), ...gap, ...facts]} hints={hints} />;
}
