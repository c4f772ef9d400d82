import { type ReactElement, useState } from 'react';
import { errorMessage } from '../../../base/errors.js';
import { preview } from '../../../text/display.js';
import type { MemoryView } from '../../views.js';
import { DELETE_EFFECT } from '../../wording.js';
import { changes } from '../api.js';
import { useLive } from '../live.js';
import { Fault } from '../parts/basics.js';
import { Dialog } from '../parts/dialog.js';

const QUOTED_CHARACTERS = 300;

interface Props {
  /** As it was when the dialog opened. */
  readonly memory: MemoryView;
  readonly onClose: () => void;
}

export function EditDialog({ memory, onClose }: Props): ReactElement {
  const { apply } = useLive();
  const [text, setText] = useState(memory.text);
  const [refusal, setRefusal] = useState<string>();

  // A refusal keeps the dialog open, so that what was typed is not lost.
  const save = async (): Promise<boolean> => {
    const change = changes.edit(memory.id, text, memory.textHash);
    try {
      await change;
    } catch (error) {
      setRefusal(errorMessage(error));
      return false;
    }
    await apply(change, `Saved ${memory.shortId}.`);
    return true;
  };
  return (
    <Dialog title={`Edit ${memory.shortId}`} action="Save" onAction={save} onClose={onClose}>
      <textarea aria-label="Text" dir="auto" rows={8} value={text} onChange={(event) => setText(event.target.value)} />
      {memory.cues && <p className="aside">Also found by: {memory.cues}</p>}
      <Fault message={refusal} />
    </Dialog>
  );
}

export function DeleteDialog({ memory, onClose }: Props): ReactElement {
  const { apply } = useLive();
  const prune = (): Promise<void> => apply(changes.prune(memory.id), `Deleted ${memory.shortId}.`);
  return (
    <Dialog title="Delete this memory?" action="Delete" isDangerous onAction={prune} onClose={onClose}>
      <blockquote dir="auto">{preview(memory.text, QUOTED_CHARACTERS)}</blockquote>
      <p>{DELETE_EFFECT}</p>
    </Dialog>
  );
}
