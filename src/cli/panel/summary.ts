import wrapAnsi from 'wrap-ansi';
import { savingLines } from '../../lib/accounting/saving/wording.js';
import { lossAdvice, nothingSaved, savingNotes } from '../../lib/panel/bill/wording.js';
import type { Narrowing, Summary } from '../../lib/panel/views.js';
import {
  caveats,
  FIRST_STEPS,
  filesBehind,
  KILL_SWITCH_ON,
  offNotice,
  proxyVerdict,
  qualityVerdict,
} from '../../lib/panel/wording.js';
import { tableLines, tableRow } from '../table.js';

const LABEL_COLUMNS = 13;
const LINE_COLUMNS = 80;

const labelled = (label: string, text: string): string => tableRow([label, text], [{ width: LABEL_COLUMNS }, {}], '');

function paragraph(label: string, text: string | undefined): string[] {
  const lines = text ? wrapAnsi(text, LINE_COLUMNS - LABEL_COLUMNS).split('\n') : [];
  return lines.map((line, at) => labelled(at === 0 ? label : '', line));
}

function savingBlocks(summary: Summary, narrowing: Narrowing): string[][] {
  if (summary.saving.sources.length > 0) {
    const notes = [lossAdvice(summary) ?? [], savingNotes(summary)].flat().join(' ');
    return [savingLines(summary.saving), wrapAnsi(notes, LINE_COLUMNS).split('\n')];
  }
  const steps = tableLines(FIRST_STEPS.map(({ command, effect }) => [`  ${command}`, effect]));
  return [[nothingSaved(narrowing), ...(narrowing.project || narrowing.since ? [] : ['To get started:', ...steps])]];
}

export function summaryText(summary: Summary, narrowing: Narrowing = {}): string {
  const { killSwitch, controlsFault } = summary;
  const blocks = [
    killSwitch ? [`!! ${KILL_SWITCH_ON.toUpperCase()} !!`, 'Lift it with "thrift panel kill off".'] : [],
    [offNotice(summary) ?? []].flat(),
    controlsFault ? [`!! ${controlsFault}`] : [],
    ...savingBlocks(summary, narrowing),
    [
      ...paragraph('Proxy', proxyVerdict(summary)),
      ...paragraph('Quality', qualityVerdict(summary)),
      ...caveats(summary).map((caveat) => labelled('Note', caveat)),
    ],
    filesBehind(summary).map(({ name, path, content }) => labelled(name, `${path} (${content})`)),
  ];
  return blocks.flatMap((lines) => (lines.length > 0 ? [lines.join('\n')] : [])).join('\n\n');
}
