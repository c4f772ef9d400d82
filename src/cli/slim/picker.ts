import type { Choices } from '../../lib/slim/rules/verdicts.js';
import type { SlimJob } from '../../lib/slim/slim.js';
import { type PickerLine, type PickList, pickFrom } from '../picker.js';
import { savingLines } from './report.js';
import { sectionLines } from './table.js';

type Report = ReturnType<SlimJob['plan']>;

interface Choosing {
  choices: Choices;
  report: Report;
  isAsking?: boolean;
  isAccepted?: boolean;
}

const COLOURS = { keep: 'green', split: 'yellow', move: undefined } as const;
const KEYS = '↑↓ select · space keep/move · r reset · a apply · q quit';

/** A split section goes through keep and move, and back to split. */
function toggled(choices: Choices, { line, action: suggested }: Report['sections'][number]): Choices {
  const next = new Map(choices);
  if (!choices.has(line)) next.set(line, suggested === 'keep' ? 'move' : 'keep');
  else if (suggested === 'split' && choices.get(line) === 'keep') next.set(line, 'move');
  else next.delete(line);
  return next;
}

function footerOf({ report, isAsking }: Choosing, cursor: number): PickerLine[] {
  const section = report.sections[cursor];
  const whereTo = section?.topic ? `Moves to ${section.topic}.` : 'Stays in the core.';
  const detail = section?.isMarked ? `${whereTo} Its thrift: comment decides.` : whereTo;
  const hint = report.declined ? 'Too little moves to be worth the change. Move more, or press q.' : KEYS;
  return [
    { text: `  ${cursor + 1} of ${report.sections.length}. ${detail}`, dimColor: true },
    ...['', ...savingLines(report)].map((text) => ({ text })),
    isAsking
      ? { text: `Rewrite ${report.file} and write its topics? (y/n)`, bold: true }
      : { text: hint, dimColor: true },
  ];
}

export function sectionList(plan: SlimJob['plan']): PickList<Choosing> {
  const initial: Choosing = { choices: new Map(), report: plan() };
  return {
    initial,
    rowCount: initial.report.sections.length,
    afterKey(state, input, key, cursor) {
      if (state.isAsking) return { ...state, isAsking: false, isAccepted: input.toLowerCase() === 'y' };
      if (input === 'a' || key.return) return { ...state, isAsking: !state.report.declined };
      if (input === 'r') return initial;
      const suggested = initial.report.sections[cursor];
      if (input !== ' ' || !suggested || suggested.isMarked) return undefined;
      const choices = toggled(state.choices, suggested);
      return { choices, report: plan(choices) };
    },
    draw(state, cursor, columns) {
      const { sections } = state.report;
      const [header = '', ...lines] = sectionLines(sections, columns);
      const rows = sections.map(({ action }, at) => ({ text: lines[at] ?? '', color: COLOURS[action] }));
      return { header, rows, footer: footerOf(state, cursor) };
    },
  };
}

/** Lets the user change the plan. */
export async function pick(job: SlimJob): Promise<{ choices: Choices; applies: boolean }> {
  const { choices, isAccepted = false } = await pickFrom(sectionList(job.plan));
  return { choices, applies: isAccepted };
}
