import { type ReactElement, useState } from 'react';
import { plural } from '../../../text/display.js';
import { ago } from '../../formats.js';
import type { MemoryView } from '../../views.js';
import { scopeName } from '../../wording.js';
import { type Change, changes } from '../api.js';
import { useLive } from '../live.js';
import { Meter } from '../parts/basics.js';

const FOLDED_CHARACTERS = 260;
const FOLDED_LINES = 3;

function MemoryText({ text }: { readonly text: string }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const opening = [...text.slice(0, FOLDED_CHARACTERS * 2)]
    .slice(0, FOLDED_CHARACTERS)
    .join('')
    .split('\n', FOLDED_LINES)
    .join('\n');
  const isLong = opening.length < text.trimEnd().length;
  return (
    <>
      <p className="text" dir="auto">
        {isLong && !isOpen ? `${opening.trimEnd()}…` : text}
      </p>
      {isLong && (
        <button type="button" className="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? 'Show less' : 'Show all'}
        </button>
      )}
    </>
  );
}

interface MemoryRowProps {
  readonly memory: MemoryView;
  readonly mostRecalls: number;
  readonly onMark: () => void;
  readonly onEdit: () => void;
  readonly onDelete: () => void;
}

export function MemoryRow({ memory, mostRecalls, onMark, onEdit, onDelete }: MemoryRowProps): ReactElement {
  const { apply } = useLive();
  const { id, shortId, pinned, disabled, recalls, lastRecalledAt } = memory;
  const mark = (change: Change, done: string): Promise<void> => {
    onMark();
    return apply(change, `${done} ${shortId}.`);
  };
  const actions: [key: string, label: string, act: () => unknown][] = [
    ['pin', pinned ? 'Unpin' : 'Pin', () => mark(changes.setPinned(id, !pinned), pinned ? 'Unpinned' : 'Pinned')],
    [
      'disable',
      disabled ? 'Enable' : 'Disable',
      () => mark(changes.setDisabled(id, !disabled), disabled ? 'Enabled' : 'Disabled'),
    ],
    ['edit', 'Edit', onEdit],
    ['delete', 'Delete', onDelete],
  ];
  return (
    <li className={disabled ? 'disabled' : undefined}>
      <div>
        <MemoryText text={memory.text} />
        <p className="facts">
          {pinned && <span className="badge gain">Pinned</span>}
          {disabled && <span className="badge loss">Disabled</span>}
          <bdi className="badge">{scopeName(memory)}</bdi>
          {[...new Set(memory.tags)].map((tag) => (
            <bdi key={tag}>#{tag}</bdi>
          ))}
          <span>{plural(memory.tokens, 'token')}</span>
          <span>changed {ago(memory.updatedAt, Date.now())}</span>
          <code>{shortId}</code>
        </p>
      </div>
      <div className="usage">
        {lastRecalledAt === null ? (
          <span className="badge cost">Never recalled</span>
        ) : (
          <>
            <strong>{plural(recalls, 'recall')}</strong>
            <Meter share={recalls / mostRecalls} tone="neutral" />
            <span className="aside">last {ago(lastRecalledAt, Date.now())}</span>
          </>
        )}
      </div>
      <div className="actions">
        {actions.map(([key, label, act]) => (
          <button type="button" key={key} className={`quiet ${key}`} aria-label={`${label} ${shortId}`} onClick={act}>
            {label}
          </button>
        ))}
      </div>
    </li>
  );
}
