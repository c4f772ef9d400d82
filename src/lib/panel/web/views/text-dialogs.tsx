// Edit and Merge, the two dialogs in which the owner writes a memory's text.
import { type ReactElement, type ReactNode, useState } from 'react';
import { errorCode } from '../../../base/errors.js';
import { mergeEffect } from '../../../memory/review/finding.js';
import type { MemoryList, MemoryView, Shown } from '../../views.js';
import { changes } from '../api.js';
import { useLive, useView } from '../live.js';
import { Dialog } from '../parts/dialog.js';

interface Draft {
  text: string;
  /** Of the texts that it began from. */
  hashes: string[];
}

/** By the memories' lines of replacements, until the draft is saved or discarded. */
const drafts = new Map<string, Draft>();

interface TextDialogProps {
  readonly title: string;
  readonly action: string;
  /** As they were when the dialog opened. The text starts as the last one's. */
  readonly memories: readonly MemoryView[];
  readonly label: string;
  readonly onSave: (text: string, agreed: Shown[], cancelled: AbortSignal) => Promise<void>;
  readonly onClose: () => void;
  /** What to say about the memories as they are now. */
  readonly notes: (current: MemoryView[]) => ReactNode;
}

/** Keeps what was typed through Escape and through other processes' changes, and replaces those only when told. */
function TextDialog({ memories, label, onSave, notes, ...frame }: TextDialogProps): ReactElement {
  const lineOf = ({ firstId, id }: MemoryView): string => firstId ?? id;
  const lineIds = memories.map(lineOf);
  const key = lineIds.toSorted().join();
  const { data: found } = useView<MemoryList>('memories', { line: lineIds, limit: 0 });
  const latestOf = (memory: MemoryView): MemoryView | undefined =>
    found?.items.find(({ id }) => id === memory.id) ?? found?.items.find((item) => lineOf(item) === lineOf(memory));
  const current = memories.map((memory) => latestOf(memory) ?? memory);
  const start = { text: memories.at(-1)?.text ?? '', hashes: memories.map(({ textHash }) => textHash) };
  const [wasKept] = useState(drafts.has(key));
  const [draft, setDraft] = useState(drafts.get(key) ?? start);
  const [seenHashes, setSeenHashes] = useState<string[]>([]);
  const changed = current.filter(({ textHash }) => !draft.hashes.includes(textHash));

  const type = (text: string): void => {
    setDraft({ ...draft, text });
    if (text === start.text) drafts.delete(key);
    else drafts.set(key, { ...draft, text });
  };
  const discard = (): void => {
    drafts.delete(key);
    frame.onClose();
  };
  const save = async (cancelled: AbortSignal): Promise<void> => {
    // The server refuses a text that the owner has not agreed to replace.
    const isAgreed = (textHash: string): boolean => [...draft.hashes, ...seenHashes].includes(textHash);
    const agreed = current.map(({ id, textHash }) => ({ id, textHash: isAgreed(textHash) ? textHash : '' }));
    await onSave(draft.text, agreed, cancelled);
    drafts.delete(key);
  };
  return (
    <Dialog {...frame} onAction={save}>
      <textarea
        aria-label={label}
        dir="auto"
        rows={7}
        value={draft.text}
        onChange={({ target }) => type(target.value)}
      />
      {notes(current)}
      {wasKept && (
        <p className="aside">
          This is your unsaved draft.{' '}
          <button type="button" className="link" onClick={discard}>
            Discard it
          </button>
        </p>
      )}
      {found && !memories.every(latestOf) && (
        <p className="advice">Another process deleted a memory that this was for. Copy your text if you need it.</p>
      )}
      {changed.length > 0 && (
        <>
          <p className="advice">Since you began, {memories.length > 1 ? 'one of them' : 'it'} was changed to this:</p>
          <Quotes memories={changed} />
          <label className="check">
            <input
              type="checkbox"
              checked={changed.every(({ textHash }) => seenHashes.includes(textHash))}
              onChange={({ target }) => setSeenHashes(target.checked ? changed.map(({ textHash }) => textHash) : [])}
            />
            Replace that with my text
          </label>
        </>
      )}
    </Dialog>
  );
}

function Quotes({ memories }: Pick<TextDialogProps, 'memories'>): ReactElement {
  return (
    <blockquote>
      {memories.map(({ id, text }) => (
        <p dir="auto" key={id}>
          {text}
        </p>
      ))}
    </blockquote>
  );
}

type Props = Pick<TextDialogProps, 'memories' | 'onClose'>;

export function EditDialog(props: Props): ReactElement {
  const { attempt } = useLive();
  const [warnedText, setWarnedText] = useState<string>();
  // A duplicate is only a warning: saving again goes ahead.
  const save: TextDialogProps['onSave'] = async (text, [memory], cancelled) => {
    try {
      await attempt(changes.edit(memory as Shown, text, warnedText !== text), undefined, cancelled);
    } catch (error) {
      if (errorCode(error) === 'duplicate') setWarnedText(text);
      throw error;
    }
  };
  return (
    <TextDialog
      {...props}
      title={`Edit ${props.memories[0]?.shortId}`}
      action="Save"
      label="Text"
      onSave={save}
      notes={([memory]) => memory?.cues && <p className="aside">Also found by: {memory.cues}</p>}
    />
  );
}

export function MergeDialog(props: Props): ReactElement {
  const { attempt } = useLive();
  return (
    <TextDialog
      {...props}
      title="Merge these two"
      action="Merge"
      label="Merged text"
      onSave={(text, pair, cancelled) => attempt(changes.merge(pair, text), undefined, cancelled)}
      notes={(pair) => (
        <>
          <Quotes memories={props.memories} />
          <p>{mergeEffect(...(pair as [MemoryView, MemoryView]))}</p>
        </>
      )}
    />
  );
}
