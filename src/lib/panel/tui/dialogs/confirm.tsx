import type { ReactElement } from 'react';
import { useKeys } from '../keyboard.js';
import { type Hint, Pane, useRoom } from '../lines.js';
import { useShell } from '../shell.js';
import { firstLines, wrap } from '../text.js';

const QUOTED_CHARACTERS = 2000;

interface ConfirmProps {
  readonly question: string;
  readonly effect: string;
  readonly quote?: string;
  /** What `y` does, such as `delete`. */
  readonly action: string;
  readonly change: () => string;
}

export function Confirm({ question, effect, quote, action, change }: ConfirmProps): ReactElement {
  const { width, attempt, close } = useShell();
  const hints: Hint[] = [
    ['y', action],
    ['n', 'cancel'],
  ];
  const confirm = (): void => {
    attempt(change);
    close();
  };
  useKeys({ y: confirm, Y: confirm, n: close, N: close, escape: close, q: close });

  const heading = [[], ...wrap(`${question} (y/n)`, width, { tone: 'loss', bold: true }), ...wrap(effect, width), []];
  const quoted = quote === undefined ? [] : wrap(quote.slice(0, QUOTED_CHARACTERS), width - 2);
  const marked = quoted.map((line) => [{ text: '│ ' }, ...line]);
  return (
    <Pane
      lines={[...heading, ...firstLines(marked, Math.max(1, useRoom(hints) - heading.length), '…')]}
      hints={hints}
    />
  );
}
