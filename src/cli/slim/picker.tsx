import { Box, render, Text, useApp, useInput, useStdout } from 'ink';
import { type ReactElement, useEffect, useMemo, useState } from 'react';
import type { Choices } from '../../lib/slim/rules/verdicts.js';
import type { SlimJob } from '../../lib/slim/slim.js';
import { printable } from '../../lib/text/display.js';
import { savingLines } from './report.js';
import { tableLines } from './table.js';

export interface Picked {
  choices: Choices;
  applies: boolean;
}

interface PickerProps {
  readonly plan: SlimJob['plan'];
  readonly onDone: (picked: Picked) => void;
}

const COLOURS = { keep: 'green', split: 'yellow', move: undefined } as const;
/** The header, the lines under the table, and room for the prompt. */
const OTHER_ROWS = 9;
const KEYS = '↑↓ select · space keep/move · r reset · a apply · q quit';

function useScreen(): { columns: number; rows: number } {
  const { stdout } = useStdout();
  const [, setResizes] = useState(0);
  useEffect(() => {
    const onResize = (): void => setResizes((count) => count + 1);
    stdout.on('resize', onResize);
    return () => void stdout.off('resize', onResize);
  }, [stdout]);
  return { columns: stdout.columns || 80, rows: stdout.rows || 24 };
}

export function Picker({ plan, onDone }: PickerProps): ReactElement {
  const { exit } = useApp();
  const screen = useScreen();
  const [choices, setChoices] = useState<Choices>(new Map());
  const [cursor, setCursor] = useState(0);
  const [isAsking, setIsAsking] = useState(false);
  const suggestion = useMemo(() => plan(), [plan]);
  const report = useMemo(() => (choices.size > 0 ? plan(choices) : suggestion), [plan, choices, suggestion]);
  const { sections } = report;
  const section = sections[cursor];
  const pageRows = Math.max(3, screen.rows - OTHER_ROWS);

  const finish = (applies: boolean): void => {
    onDone({ choices, applies });
    exit();
  };
  const step = (rows: number): void => setCursor((at) => Math.max(0, Math.min(sections.length - 1, at + rows)));
  // A split section goes through keep and move, and back to split.
  const toggle = (): void => {
    if (!section || section.isMarked) return;
    const suggested = suggestion.sections[cursor]?.action;
    const next = new Map(choices);
    if (!choices.has(section.line)) next.set(section.line, suggested === 'keep' ? 'move' : 'keep');
    else if (suggested === 'split' && choices.get(section.line) === 'keep') next.set(section.line, 'move');
    else next.delete(section.line);
    setChoices(next);
  };

  useInput((input, key) => {
    if (isAsking) return input.toLowerCase() === 'y' ? finish(true) : setIsAsking(false);
    if (key.upArrow || input === 'k') step(-1);
    else if (key.downArrow || input === 'j') step(1);
    else if (key.pageUp || key.pageDown) step(key.pageUp ? -pageRows : pageRows);
    else if (input === ' ') toggle();
    else if (input === 'r') setChoices(new Map());
    else if (input === 'a' || key.return) setIsAsking(!report.declined);
    else if (input === 'q' || key.escape) finish(false);
  });

  const [header, ...rows] = useMemo(() => tableLines(sections, screen.columns - 2), [sections, screen.columns]);
  const first = Math.max(0, Math.min(cursor - Math.floor(pageRows / 2), sections.length - pageRows));
  const whereTo = section?.topic ? `Moves to ${section.topic}.` : 'Stays in the core.';
  const detail = section?.isMarked ? `${whereTo} Its thrift: comment decides.` : whereTo;
  const footer = report.declined ? 'Too little moves to be worth a diff. Move more, or press q.' : KEYS;
  return (
    <Box flexDirection="column">
      <Text bold wrap="truncate">{`  ${header}`}</Text>
      {sections.slice(first, first + pageRows).map(({ line, action }, at) => (
        <Text key={line} color={COLOURS[action]} inverse={first + at === cursor} wrap="truncate">
          {`${first + at === cursor ? '>' : ' '} ${rows[first + at]}`}
        </Text>
      ))}
      <Text dimColor wrap="truncate">{`  ${cursor + 1} of ${sections.length}. ${detail}`}</Text>
      <Box flexDirection="column" marginTop={1}>
        {savingLines(report).map((line) => (
          <Text key={line} wrap="truncate">
            {printable(line)}
          </Text>
        ))}
        <Text bold={isAsking} dimColor={!isAsking} wrap="truncate">
          {isAsking ? `Rewrite ${printable(report.file)} and write its topics? (y/n)` : footer}
        </Text>
      </Box>
    </Box>
  );
}

/** Lets the user change the plan. Ctrl-C counts as leaving it alone. */
export async function pick(job: SlimJob): Promise<Picked> {
  let picked: Picked = { choices: new Map(), applies: false };
  const onDone = (result: Picked): void => {
    picked = result;
    app.clear();
  };
  const app = render(<Picker plan={job.plan} onDone={onDone} />);
  await app.waitUntilExit();
  return picked;
}
