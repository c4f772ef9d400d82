import { Box, render, Text, useApp, useInput, useStdout } from 'ink';
import { type ReactElement, useState } from 'react';
import type { UnusedItem } from '../../lib/audit/unload/report.js';
import { findClient } from '../../lib/clients/registry.js';
import { HEADER, itemLine } from './report.js';

interface PickerProps {
  readonly items: readonly UnusedItem[];
  readonly onDone: (chosen: UnusedItem[]) => void;
}

/** The header, the two lines under the list, and room for the prompt. */
const OTHER_ROWS = 5;

export function Picker({ items, onDone }: PickerProps): ReactElement {
  const { exit } = useApp();
  const pageRows = Math.max(3, (useStdout().stdout.rows || 24) - OTHER_ROWS);
  const [chosen, setChosen] = useState(items);
  const [cursor, setCursor] = useState(0);
  const hasSeveralClients = items.some(({ client }) => client !== items[0]?.client);

  useInput((input, key) => {
    const isDone = key.return || key.escape || input === 'q';
    if (key.upArrow || input === 'k') setCursor((at) => Math.max(0, at - 1));
    else if (key.downArrow || input === 'j') setCursor((at) => Math.min(items.length - 1, at + 1));
    else if (input === ' ') setChosen((now) => items.filter((item, at) => now.includes(item) !== (at === cursor)));
    else if (input === 'a') setChosen((now) => (now.length === items.length ? [] : items));
    else if (isDone) {
      onDone(key.return ? [...chosen] : []);
      exit();
    }
  });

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
