import { Box, type Key, render, Text, useApp, useInput, useStdout } from 'ink';
import { type ReactElement, useEffect, useReducer } from 'react';
import type { UnusedItem } from '../../lib/bill/unload/report.js';
import { findClient } from '../../lib/clients/registry.js';
import { HEADER, itemLine } from './report.js';

interface PickerProps {
  readonly items: readonly UnusedItem[];
  readonly onDone: (chosen: UnusedItem[]) => void;
}

/** The header, the two lines under the list, and room for the prompt. */
const OTHER_ROWS = 5;

interface Choice {
  items: readonly UnusedItem[];
  chosen: readonly UnusedItem[];
  cursor: number;
  isDone: boolean;
}

function afterKey(choice: Choice, [input, key]: [string, Key]): Choice {
  const { items, chosen, cursor, isDone } = choice;
  if (isDone) return choice;
  if (key.upArrow || input === 'k') return { ...choice, cursor: Math.max(0, cursor - 1) };
  if (key.downArrow || input === 'j') return { ...choice, cursor: Math.min(items.length - 1, cursor + 1) };
  if (input === ' ')
    return { ...choice, chosen: items.filter((item, at) => chosen.includes(item) !== (at === cursor)) };
  if (input === 'a') return { ...choice, chosen: chosen.length === items.length ? [] : items };
  if (key.escape || input === 'q') return { ...choice, chosen: [], isDone: true };
  return key.return ? { ...choice, isDone: true } : choice;
}

export function Picker({ items, onDone }: PickerProps): ReactElement {
  const { exit } = useApp();
  const pageRows = Math.max(3, (useStdout().stdout.rows || 24) - OTHER_ROWS);
  // One state, since keys may come faster than it is drawn.
  const [{ chosen, cursor, isDone }, press] = useReducer(afterKey, { items, chosen: items, cursor: 0, isDone: false });
  const hasSeveralClients = items.some(({ client }) => client !== items[0]?.client);

  useInput((input, key) => press([input, key]));
  useEffect(() => {
    if (!isDone) return;
    onDone([...chosen]);
    exit();
  }, [isDone, chosen, onDone, exit]);

  const first = Math.max(0, Math.min(cursor - Math.floor(pageRows / 2), items.length - pageRows));
  return (
    <Box flexDirection="column">
      <Text bold wrap="truncate">{`      ${HEADER}`}</Text>
      {items.slice(first, first + pageRows).map((item, at) => (
        <Text key={items.indexOf(item)} inverse={first + at === cursor} wrap="truncate">
          {`${first + at === cursor ? '>' : ' '} [${chosen.includes(item) ? 'x' : ' '}] ${itemLine(item)}`}
          {hasSeveralClients ? ` (${findClient(item.client)?.name})` : ''}
        </Text>
      ))}
      <Text wrap="truncate">{`${chosen.length} of ${items.length} will be switched off.`}</Text>
      <Text dimColor wrap="truncate">
        ↑↓ select · space on/off · a all/none · enter apply · q quit
      </Text>
    </Box>
  );
}

/** Ctrl-C chooses nothing. */
export async function pick(items: readonly UnusedItem[]): Promise<UnusedItem[]> {
  let picked: UnusedItem[] = [];
  const onDone = (chosen: UnusedItem[]): void => {
    picked = chosen;
    app.clear();
  };
  const app = render(<Picker items={items} onDone={onDone} />);
  await app.waitUntilExit();
  return picked;
}
