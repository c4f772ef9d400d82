import { type ReactElement, useState } from 'react';
import { errorCode } from '../../../base/errors.js';
import { preview } from '../../../text/display.js';
import type { Edit } from '../../owner.js';
import type { MemoryList, MemoryView } from '../../views.js';
import { DELETE_EFFECT } from '../../wording.js';
import { changes } from '../api.js';
import { useLive, useView } from '../live.js';
import { Dialog } from '../parts/dialog.js';

const QUOTED_CHARACTERS = 300;

interface Props {
  /** As it was when the dialog opened. */
  readonly memory: MemoryView;
  readonly onClose: () => void;
}

/** By memory, until it is saved or discarded. */
const drafts = new Map<string, Edit>();

export function EditDialog({ memory, onClose }: Props): ReactElement {
  const { attempt } = useLive();
  const { data: found } = useView<MemoryList>('memories', { id: memory.id, limit: 0 });
  const current = found ? found.items[0] : memory;
  const [wasKept] = useState(drafts.has(memory.id));
  const [draft, setDraft] = useState(drafts.get(memory.id) ?? { text: memory.text, textHash: memory.textHash });
  const [warnedText, setWarnedText] = useState<string>();
  const [seenHash, setSeenHash] = useState<string>();
  const theirs = current?.textHash === draft.textHash ? undefined : current;

  const type = (text: string): void => {
    setDraft({ ...draft, text });
    if (text === memory.text) drafts.delete(memory.id);
    else drafts.set(memory.id, { ...draft, text });
  };
  const discard = (): void => {
    drafts.delete(memory.id);
    onClose();
  };
  // Each refusal is a warning: saving again goes ahead.
  const save = async (cancelled: AbortSignal): Promise<void> => {
    const edit = { text: draft.text, textHash: seenHash ?? draft.textHash, refuseDuplicate: warnedText !== draft.text };
    try {
      await attempt(changes.edit(memory.id, edit), `Saved ${memory.shortId}.`, cancelled);
      drafts.delete(memory.id);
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

export function DeleteDialog({ memory, onDeleted, onClose }: Props & { readonly onDeleted: () => void }): ReactElement {
  const { attempt } = useLive();
  const prune = (cancelled: AbortSignal): Promise<void> =>
    attempt(changes.prune(memory.id), `Deleted ${memory.shortId}.`, cancelled).then(onDeleted);
  return (
    <Dialog title="Delete this memory?" action="Delete" isDangerous onAction={prune} onClose={onClose}>
      <blockquote dir="auto">{preview(memory.text, QUOTED_CHARACTERS)}</blockquote>
      <p>{DELETE_EFFECT}</p>
    </Dialog>
  );
}
