import { type ReactElement, useState } from 'react';
import { errorCode } from '../../../base/errors.js';
import { plural, preview } from '../../../text/display.js';
import type { Edit } from '../../owner.js';
import type { MemoryList, MemoryView } from '../../views.js';
import { DELETE_EFFECT, expiryNote } from '../../wording.js';
import { changes } from '../api.js';
import { useLive, useView } from '../live.js';
import { Dialog } from '../parts/dialog.js';

const QUOTED_CHARACTERS = 300;

interface Props {
  /** As it was when the dialog opened. */
  readonly memory: MemoryView;
  readonly onClose: () => void;
}

/** By a memory's line of replacements, until it is saved or discarded. */
const drafts = new Map<string, Edit>();

function EditDialog({ memory, onClose }: Props): ReactElement {
  const { attempt } = useLive();
  const lineId = memory.firstId ?? memory.id;
  const { data: found } = useView<MemoryList>('memories', { line: lineId, limit: 0 });
  const current = found ? found.items[0] : memory;
  const [wasKept] = useState(drafts.has(lineId));
  const [draft, setDraft] = useState(drafts.get(lineId) ?? { text: memory.text, textHash: memory.textHash });
  const [warnedText, setWarnedText] = useState<string>();
  const [seenHash, setSeenHash] = useState<string>();
  const theirs = current?.textHash === draft.textHash ? undefined : current;

  const type = (text: string): void => {
    setDraft({ ...draft, text });
    if (text === memory.text) drafts.delete(lineId);
    else drafts.set(lineId, { ...draft, text });
  };
  const discard = (): void => {
    drafts.delete(lineId);
    onClose();
  };
  // A duplicate is only a warning: saving again goes ahead.
  const save = async (cancelled: AbortSignal): Promise<void> => {
    const edit = { text: draft.text, textHash: seenHash ?? draft.textHash, refuseDuplicate: warnedText !== draft.text };
    const { id, shortId } = current ?? memory;
    try {
      await attempt(changes.edit(id, edit), `Saved ${shortId}.`, cancelled);
      drafts.delete(lineId);
    } catch (error) {
      if (errorCode(error) === 'duplicate') setWarnedText(draft.text);
      throw error;
    }
  };
  return (
    <Dialog title={`Edit ${memory.shortId}`} action="Save" onAction={save} onClose={onClose}>
      <textarea
        aria-label="Text"
        dir="auto"
        rows={8}
        value={draft.text}
        onChange={({ target }) => type(target.value)}
      />
      {memory.cues && <p className="aside">Also found by: {memory.cues}</p>}
      {wasKept && (
        <p className="aside">
          This is your unsaved draft.{' '}
          <button type="button" className="link" onClick={discard}>
            Discard it
          </button>
        </p>
      )}
      {!current && <p className="advice">Another process deleted this memory. Copy your text if you need it.</p>}
      {theirs && (
        <>
          <p className="advice">Since you began, it was changed to this:</p>
          <blockquote dir="auto">{theirs.text}</blockquote>
          <label className="check">
            <input
              type="checkbox"
              checked={seenHash === theirs.textHash}
              onChange={({ target }) => setSeenHash(target.checked ? theirs.textHash : undefined)}
            />
            Replace that with my text
          </label>
        </>
      )}
    </Dialog>
  );
}

interface ManyProps {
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

export function DeleteDialog({ memories, onDone, onClose }: ManyProps): ReactElement {
  const { attempt } = useLive();
  const [only] = memories.length === 1 ? memories : [];
  const change = only ? changes.prune(only.id) : changes.changeAll(memories, 'delete');
  const prune = (cancelled: AbortSignal): Promise<void> =>
    attempt(change, only && `Deleted ${only.shortId}.`, cancelled).then(onDone);
  const title = `Delete ${only ? 'this memory' : plural(memories.length, 'memory', 'memories')}?`;
  return (
    <Dialog title={title} action="Delete" isDangerous onAction={prune} onClose={onClose}>
      <Quotes memories={memories} />
      <p>{DELETE_EFFECT}</p>
    </Dialog>
  );
}

export function ExpiryDialog({ memories, onDone, onClose }: ManyProps): ReactElement {
  const { attempt } = useLive();
  const [typed, setTyped] = useState('');
  const save = (cancelled: AbortSignal): Promise<void> =>
    attempt(changes.changeAll(memories, 'expire', typed), undefined, cancelled).then(onDone);
  const [current] = memories.length === 1 ? memories.flatMap((memory) => expiryNote(memory, Date.now()) ?? []) : [];
  return (
    <Dialog title="Expiry" action={typed.trim() === '' ? 'Never expire' : 'Save'} onAction={save} onClose={onClose}>
      <label>
        A duration such as 7d or 2w, or a date as YYYY-MM-DD
        <input placeholder="Never" value={typed} onChange={({ target }) => setTyped(target.value)} />
      </label>
      <Quotes memories={memories} />
      <p className="aside">
        {current && `It ${current}. `}An expired memory is kept, but neither recalled nor exported.
      </p>
    </Dialog>
  );
}

export interface Asked {
  dialog: 'edit' | 'expiry' | 'delete';
  memory: MemoryView;
}

export function MemoryDialog({ dialog, memory, ...ends }: Asked & Omit<ManyProps, 'memories'>): ReactElement {
  if (dialog === 'edit') return <EditDialog memory={memory} onClose={ends.onClose} />;
  return dialog === 'expiry' ? (
    <ExpiryDialog memories={[memory]} {...ends} />
  ) : (
    <DeleteDialog memories={[memory]} {...ends} />
  );
}
