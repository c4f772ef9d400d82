import { type ReactElement, useState } from 'react';
import { afterPress, fieldLines, fieldWith, textIn } from '../field.js';
import { useTyping } from '../keyboard.js';
import { Lines } from '../lines.js';
import { useShell } from '../shell.js';
import { cut, muted, widthOf } from '../text.js';

const HINT = '  enter ok  esc cancel';

interface PromptProps {
  readonly label: string;
  readonly initial: string;
  /** Also called with the initial text when the prompt is cancelled. */
  readonly onChange?: (text: string) => void;
  /** The prompt stays open if this gives false. */
  readonly onSubmit?: (text: string) => boolean;
}

export function Prompt({ label, initial, onChange, onSubmit }: PromptProps): ReactElement {
  const { width, close } = useShell();
  const [field, setField] = useState(() => fieldWith(initial));
  const shownLabel = `${cut(label, Math.floor(width / 2))}: `;
  const hint = width < 60 ? '' : HINT;
  const room = width - widthOf(shownLabel) - hint.length - 1;

  useTyping(({ name, text }) => {
    const next =
      name === 'escape' ? fieldWith(initial) : afterPress(field, { name, text: text.replace(/\s/g, ' ') }, room);
    setField(next);
    onChange?.(textIn(next));
    if (name === 'escape' || (name === 'return' && onSubmit?.(textIn(next)) !== false)) close();
  });

  const [line = []] = fieldLines(field, room, 1);
  return <Lines lines={[[{ text: shownLabel, tone: 'accent', bold: true }, ...line, muted(hint)]]} />;
}
