// A list to move through and change before a command acts. The command says what its rows and keys are.
import { Box, type Key, render, Text, type TextProps, useApp, useInput, useStdout } from 'ink';
import { type ReactElement, useEffect, useReducer, useRef } from 'react';
import { printable } from '../lib/text/display.js';

export interface PickerLine extends Pick<TextProps, 'bold' | 'color' | 'dimColor'> {
  text: string;
}

/** `isAccepted` closes the picker. */
export interface PickList<State extends { isAccepted?: boolean }> {
  initial: State;
  rowCount: number;
  /** Undefined leaves the key to the picker, which moves and quits. */
  afterKey(state: State, input: string, key: Key, cursor: number): State | undefined;
  draw(state: State, cursor: number, columns: number): { header: string; rows: PickerLine[]; footer: PickerLine[] };
}

interface PickerProps<State extends { isAccepted?: boolean }> {
  readonly list: PickList<State>;
  readonly onDone: (state: State) => void;
}

const POINTER_COLUMNS = 2;
/** The header, and room for the shell's prompt. */
const OTHER_ROWS = 3;
const LEAST_ROWS = 3;

function stepOf(input: string, key: Key, pageRows: number): number {
  if (key.upArrow || input === 'k') return -1;
  if (key.downArrow || input === 'j') return 1;
  if (key.pageUp) return -pageRows;
  return key.pageDown ? pageRows : 0;
}

const lineOf = ({ text, ...style }: PickerLine & TextProps, at: number): ReactElement => (
  <Text key={at} wrap="truncate" {...style}>
    {printable(text) || ' '}
  </Text>
);

export function Picker<State extends { isAccepted?: boolean }>({ list, onDone }: PickerProps<State>): ReactElement {
  const { exit } = useApp();
  const { stdout } = useStdout();
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  // A reference, since keys may come faster than they are drawn.
  const now = useRef({ state: list.initial, cursor: 0, isDone: false }).current;
  useEffect(() => {
    stdout.on('resize', redraw);
    return () => void stdout.off('resize', redraw);
  }, [stdout]);

  const { header, rows, footer } = list.draw(now.state, now.cursor, (stdout.columns || 80) - POINTER_COLUMNS);
  const pageRows = Math.max(LEAST_ROWS, (stdout.rows || 24) - footer.length - OTHER_ROWS);

  useInput((input, key) => {
    if (now.isDone) return;
    const next = list.afterKey(now.state, input, key, now.cursor);
    if (next) now.state = next;
    else now.cursor = Math.max(0, Math.min(list.rowCount - 1, now.cursor + stepOf(input, key, pageRows)));
    now.isDone = next ? next.isAccepted === true : input === 'q' || key.escape;
    if (!now.isDone) return redraw();
    onDone(now.state);
    exit();
  });

  const first = Math.max(0, Math.min(now.cursor - Math.floor(pageRows / 2), rows.length - pageRows));
  const page = rows.slice(first, first + pageRows).map((row, at) => {
    const isSelected = first + at === now.cursor;
    return { ...row, text: `${isSelected ? '>' : ' '} ${row.text}`, inverse: isSelected };
  });
  return <Box flexDirection="column">{[{ text: `  ${header}`, bold: true }, ...page, ...footer].map(lineOf)}</Box>;
}

/** The state in which the user accepts or quits. Ctrl+C gives the initial one. */
export async function pickFrom<State extends { isAccepted?: boolean }>(list: PickList<State>): Promise<State> {
  let picked = list.initial;
  const onDone = (state: State): void => {
    picked = state;
    app.clear();
  };
  const app = render(<Picker list={list} onDone={onDone} />);
  await app.waitUntilExit();
  return picked;
}
