import { type ReactElement, useState } from 'react';
import type { MemoryView } from '../../views.js';
import { afterPress, fieldLines, fieldWith, textIn } from '../field.js';
import { useTyping } from '../keyboard.js';
import { type Hint, Pane, useRoom } from '../lines.js';
import { useShell } from '../shell.js';

const HINTS: Hint[] = [
  ['enter', 'save'],
  ['esc', 'cancel'],
  ['ctrl+j', 'new line'],
  ['ctrl+w', 'erase word'],
  ['ctrl+u', 'erase to start'],
];

/** A refused edit keeps the editor open, so that what was typed is not lost. */
export function Editor({ memory }: { readonly memory: MemoryView }): ReactElement {
  const { panel, width, attempt, close } = useShell();
  const [field, setField] = useState(() => fieldWith(memory.text));
  const room = Math.max(1, useRoom(HINTS) - 2);

  const save = (): string => {
    panel.owner.edit(memory.id, { text: textIn(field), textHash: memory.textHash });
    return `Saved ${memory.shortId}.`;
  };
  useTyping((press) => {
    if (press.name === 'escape' || (press.name === 'return' && attempt(save))) return close();
    setField(afterPress(field, press, width - 1));
  });

  const title = [{ text: `Edit ${memory.shortId}`, bold: true }];
  return <Pane lines={[title, [], ...fieldLines(field, width - 1, room)]} hints={HINTS} />;
}
