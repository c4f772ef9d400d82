import type { ReactElement } from 'react';
import { plural } from '../../../text/display.js';
import { ago } from '../../formats.js';
import type { MemoryView } from '../../views.js';
import { expiryNote, scopeName } from '../../wording.js';
import { type Change, changes } from '../api.js';
import { useLive } from '../live.js';
import { Meter } from '../parts/basics.js';
import { FoldedText } from '../parts/folded-text.js';
import type { Asked } from './memory-dialogs.js';

interface MemoryRowProps {
  readonly memory: MemoryView;
  readonly mostRecalls: number;
  readonly isSelected?: boolean;
  readonly onSelect?: (isSelected: boolean) => void;
  /** Called before a change that could move the row. */
  readonly onMark?: () => void;
  readonly onAsk: (asked: Asked) => void;
}

export function MemoryRow({ memory, mostRecalls, isSelected, onSelect, onMark, onAsk }: MemoryRowProps): ReactElement {
  const { apply } = useLive();
  const { id, shortId, pinned, disabled, recalls, lastRecalledAt } = memory;
  const mark = (change: Change, done: string): Promise<void> => {
    onMark?.();
    return apply(change, `${done} ${shortId}.`);
  };
  const expiry = expiryNote(memory, Date.now());
  const actions: [key: string, label: string, act: () => unknown][] = [
    ['pin', pinned ? 'Unpin' : 'Pin', () => mark(changes.setPinned(id, !pinned), pinned ? 'Unpinned' : 'Pinned')],
    [
      'disable',
      disabled ? 'Enable' : 'Disable',
      () => mark(changes.setDisabled(id, !disabled), disabled ? 'Enabled' : 'Disabled'),
    ],
    ['edit', 'Edit', () => onAsk({ dialog: 'edit', memory })],
    ['expiry', 'Expiry', () => onAsk({ dialog: 'expiry', memory })],
    ['delete', 'Delete', () => onAsk({ dialog: 'delete', memory })],
  ];
  return (
    <li className={disabled ? 'disabled' : undefined}>
      {onSelect && (
        <label className="check">
          <input
            type="checkbox"
            aria-label={`Select ${shortId}`}
            checked={isSelected}
            onChange={({ target }) => onSelect(target.checked)}
          />
        </label>
      )}
      <div className="memory">
        <FoldedText text={memory.text} />
        <p className="facts">
          {pinned && <span className="badge gain">Pinned</span>}
          {disabled && <span className="badge loss">Disabled</span>}
          {expiry && <span className="badge cost">{expiry}</span>}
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
