import { dollars, percent, signed } from '../../lib/panel/formats.js';
import type { Narrowing, Summary } from '../../lib/panel/views.js';
import {
  AGAINST_EVERYTHING,
  caveats,
  chargeList,
  FIRST_STEPS,
  filesBehind,
  hasNoFigures,
  KILL_SWITCH_ON,
  moneyAssumptions,
  NOTHING_NARROWED,
  netAdvice,
  netBreakdown,
  offNotice,
  proxyVerdict,
  qualityVerdict,
} from '../../lib/panel/wording.js';
import { formatCount, plural } from '../../lib/text/display.js';

const LABEL_COLUMNS = 13;
const LINE_COLUMNS = 80;

const labelled = (label: string, text: string): string => `${label.padEnd(LABEL_COLUMNS)}${text}`;

function paragraph(label: string, text: string | undefined): string[] {
  const lines = text?.match(new RegExp(`\\S.{0,${LINE_COLUMNS - LABEL_COLUMNS - 1}}(?=\\s|$)|\\S+`, 'g')) ?? [];
  return lines.map((line, at) => labelled(at === 0 ? label : '', line));
}

function figureBlocks(summary: Summary): string[][] {
  const count = (tokens: number): string => formatCount(tokens).padStart(formatCount(summary.baselineTokens).length);
  return [
    [
      labelled('Net saved', `${signed(summary.netSavedTokens)} tokens`),
      labelled('', netBreakdown(summary)),
      ...paragraph('', netAdvice(summary)),
      ...paragraph('Put in', chargeList(summary)),
      labelled('Money', `${dollars(summary.estimatedUsd)} (estimate)`),
      ...paragraph('', moneyAssumptions(summary.pricing)),
    ],
    [
      labelled('Receipts', `${plural(summary.runs, 'run')}, ${AGAINST_EVERYTHING}`),
      labelled('  Baseline', count(summary.baselineTokens)),
      labelled('  Injected', count(summary.injectedTokens)),
      labelled('  Saved', `${count(summary.savedTokens)} (${percent(summary.savingsRatio)})`),
    ],
    [
      ...paragraph('Proxy', proxyVerdict(summary)),
      ...paragraph('Quality', qualityVerdict(summary)),
      ...caveats(summary).map((caveat) => labelled('Note', caveat)),
    ],
  ];
}

function emptyBlocks({ project, since }: Narrowing): string[][] {
  if (project) return [[NOTHING_NARROWED]];
  if (since) return [['No receipts since that time. Leave out --since and --period to see them all.']];
  return [
    [
      'No receipts yet. To get started:',
      ...FIRST_STEPS.map(({ command, effect }) => `  ${command.padEnd(22)}${effect}`),
    ],
  ];
}

export function summaryText(summary: Summary, narrowing: Narrowing = {}): string {
  const { killSwitch, controlsFault } = summary;
  const blocks = [
    killSwitch ? [`!! ${KILL_SWITCH_ON.toUpperCase()} !!`, 'Lift it with "thrift panel kill off".'] : [],
    [offNotice(summary) ?? []].flat(),
    controlsFault ? [`!! ${controlsFault}`] : [],
    ...(hasNoFigures(summary) ? [...emptyBlocks(narrowing), summary.warnings] : figureBlocks(summary)),
    filesBehind(summary).map(({ name, path, content }) => labelled(name, `${path} (${content})`)),
  ];
  return blocks.flatMap((lines) => (lines.length > 0 ? [lines.join('\n')] : [])).join('\n\n');
}
