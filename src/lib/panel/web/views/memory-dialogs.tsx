import { type ReactElement, useState } from 'react';
import { plural, preview } from '../../../text/display.js';
import { marksOf } from '../../memory-list.js';
import type { MemoryView } from '../../views.js';
import { DELETE_EFFECT } from '../../wording.js';
import { changes } from '../api.js';
import { useLive } from '../live.js';
import { Dialog } from '../parts/dialog.js';
import { EditDialog, MergeDialog } from './text-dialogs.js';

const QUOTED_CHARACTERS = 300;

interface ManyProps {
  /** As they were when the dialog opened. One that is rewritten meanwhile is left alone. */
  readonly memories: readonly MemoryView[];
  readonly onDone?: () => void;
  readonly onClose: () => void;
}

function Quotes({ memories }: Pick<ManyProps, 'memories'>): ReactElement {
  return (
    <blockquote>
      {memories.map(({ id, text }) => (
        <p dir="auto" key={id}>
          {preview(text, memories.length > 1 ? undefined : QUOTED_CHARACTERS)}
        </p>
      ))}
    </blockquote>
  );
}

function DeleteDialog({ memories, onDone, onClose }: ManyProps): ReactElement {
  const { attempt } = useLive();
  const prune = (cancelled: AbortSignal): Promise<void> =>
    attempt(changes.changeAll(memories, 'delete'), undefined, cancelled).then(onDone);
  const title = `Delete ${memories.length === 1 ? 'this memory' : plural(memories.length, 'memory', 'memories')}?`;
  return (
    <Dialog title={title} action="Delete" isDangerous onAction={prune} onClose={onClose}>
      <Quotes memories={memories} />
      <p>{DELETE_EFFECT}</p>
    </Dialog>
  );
}

function ExpiryDialog({ memories, onDone, onClose }: ManyProps): ReactElement {
  const { attempt } = useLive();
  const [typed, setTyped] = useState('');
  const save = (cancelled: AbortSignal): Promise<void> =>
    attempt(changes.changeAll(memories, 'expire', typed), undefined, cancelled).then(onDone);
  const [current] =
    memories.length === 1
      ? memories.flatMap((memory) => marksOf(memory, Date.now())).filter(({ tone }) => tone === 'cost')
      : [];
  return (
    <Dialog title="Expiry" action={typed.trim() === '' ? 'Never expire' : 'Save'} onAction={save} onClose={onClose}>
      <label>
        A duration such as 7d or 2w, a date as YYYY-MM-DD, or never
        <input placeholder="Never" value={typed} onChange={({ target }) => setTyped(target.value)} />
      </label>
      <Quotes memories={memories} />
      <p className="aside">
        {current && `It ${current.text}. `}An expired memory is kept, but neither recalled nor exported.
      </p>
    </Dialog>
  );
}

const DIALOGS = { edit: EditDialog, merge: MergeDialog, expiry: ExpiryDialog, delete: DeleteDialog };

export interface Asked extends Omit<ManyProps, 'onClose'> {
  dialog: keyof typeof DIALOGS;
}

export function MemoryDialog({ dialog, ...props }: Asked & ManyProps): ReactElement {
  const Chosen = DIALOGS[dialog];
  return <Chosen {...props} />;
}
