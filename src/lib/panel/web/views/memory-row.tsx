import type { ReactElement } from 'react';
import { plural } from '../../../text/display.js';
import { ago } from '../../formats.js';
import { factsOf, marksOf, type Selection } from '../../memory-list.js';
import type { BulkAction, MemoryView } from '../../views.js';
import { changes } from '../api.js';
import { useLive } from '../live.js';
import { Meter } from '../parts/basics.js';
import { FoldedText } from '../parts/folded-text.js';
import { focusBulkBar } from './bulk-bar.js';
import type { Asked } from './memory-dialogs.js';

interface MemoryRowProps {
  readonly memory: MemoryView;
  readonly mostRecalls: number;
  readonly selection?: Selection;
  /** Called before a change that could move the row. */
  readonly onMark?: () => void;
  readonly onAsk: (asked: Asked) => void;
}

export function MemoryRow({ memory, mostRecalls, selection, onMark, onAsk }: MemoryRowProps): ReactElement {
  const { apply } = useLive();
  const { shortId, pinned, disabled, recalls, lastRecalledAt } = memory;
  const mark = (action: BulkAction): Promise<void> => {
    onMark?.();
    return apply(changes.changeAll([memory], action));
  };
  const ask = (dialog: Asked['dialog']) => () => onAsk({ dialog, memories: [memory] });
  const actions: [key: string, label: string, act: () => unknown][] = [
    ['pin', pinned ? 'Unpin' : 'Pin', () => mark(pinned ? 'unpin' : 'pin')],
    ['disable', disabled ? 'Enable' : 'Disable', () => mark(disabled ? 'enable' : 'disable')],
    ['edit', 'Edit', ask('edit')],
    ['expiry', 'Expiry', ask('expiry')],
    ['delete', 'Delete', ask('delete')],
  ];
  return (
    <li className={disabled ? 'disabled' : undefined}>
      {selection && (
        <label className="check">
          <input
            type="checkbox"
            aria-label={`Select ${shortId}`}
            checked={selection.has(memory)}
            onChange={() => selection.toggle(memory)}
          />
        </label>
      )}
      {selection && selection.memories.length > 0 && (
        <button type="button" className="to-bulk" onClick={focusBulkBar}>
          Skip to the selection's actions
        </button>
      )}
      <div className="memory">
        <FoldedText text={memory.text} />
        <p className="facts">
          {marksOf(memory, Date.now()).map(({ text, tone }) => (
            <span key={text} className={`badge ${tone}`}>
              {text}
            </span>
          ))}
          {factsOf(memory, Date.now()).map((fact, at) => (
            <bdi key={fact} className={at === 0 ? 'badge' : undefined}>
              {fact}
            </bdi>
          ))}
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
