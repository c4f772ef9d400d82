import { type ReactElement, useState } from 'react';
import { errorCode } from '../../../base/errors.js';
import type { Edit } from '../../owner.js';
import type { MemoryView } from '../../views.js';
import { afterPress, fieldLines, fieldWith, textIn } from '../field.js';
import { useTyping } from '../keyboard.js';
import { type Hint, Pane, useRoom } from '../lines.js';
import { useRead, useShell } from '../shell.js';
import { firstLines, muted, wrap } from '../text.js';

const HINTS: Hint[] = [
  ['enter', 'save'],
  ['esc', 'cancel'],
  ['ctrl+j', 'new line'],
  ['ctrl+w', 'erase word'],
  ['ctrl+u', 'erase to start'],
  ['ctrl+r', 'start again'],
];

/** A refusal keeps the editor open, and leaving it keeps a draft, so that what was typed is not lost. */
export function Editor({ memory }: { readonly memory: MemoryView }): ReactElement {
  const { panel, width, drafts, attempt, close } = useShell();
  const lineId = memory.firstId ?? memory.id;
  const { data: current = memory } = useRead(
    (model) => model.memories({ lineIds: [lineId], offset: 0, limit: 0 }).items[0],
  );
  const [start, setStart] = useState<Edit>(drafts.get(lineId) ?? memory);
  const [field, setField] = useState(() => fieldWith(start.text));
  const [warned, setWarned] = useState<Partial<Edit>>({});
  const text = textIn(field);
  const isOvertaken = current.textHash !== start.textHash;

  // A conflict and a duplicate are warnings: saving again goes ahead.
  const save = (): string => {
    try {
      const done = panel.upkeep.edit(current.id, {
        text,
        textHash: warned.textHash ?? start.textHash,
        refuseDuplicate: warned.text !== text,
      });
      drafts.delete(lineId);
      return done;
    } catch (error) {
      if (errorCode(error) === 'duplicate') setWarned({ ...warned, text });
      if (errorCode(error) === 'conflict') setWarned({ ...warned, textHash: current.textHash });
      throw error;
    }
  };
  useTyping((press) => {
    if (press.name === 'escape') {
      if (text === current.text) drafts.delete(lineId);
      else if (text !== start.text) drafts.set(lineId, { text, textHash: start.textHash });
      return close();
    }
    if (press.name === 'return' && attempt(save)) return close();
    if (press.name === 'ctrl+r') setStart(current);
    setField(press.name === 'ctrl+r' ? fieldWith(current.text) : afterPress(field, press, width - 1));
  });

  const room = useRoom(HINTS) - 2;
  const consequence = warned.textHash === current.textHash ? ' (enter replaces that)' : '';
  const theirs = isOvertaken
    ? wrap(`Changed meanwhile${consequence} to: ${current.text}`, width, { tone: 'cost' })
    : [];
  const top = firstLines(theirs, Math.floor(room / 2), '…');
  const isDraft = start === drafts.get(lineId);
  const title = [{ text: `Edit ${memory.shortId}`, bold: true }, muted(isDraft ? '  your unsaved draft' : '')];
  return (
    <Pane lines={[title, ...top, [], ...fieldLines(field, width - 1, Math.max(1, room - top.length))]} hints={HINTS} />
  );
}
