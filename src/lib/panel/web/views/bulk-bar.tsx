import { type ReactElement, useState } from 'react';
import { formatCount, plural } from '../../../text/display.js';
import type { MemoryList, MemoryView } from '../../views.js';
import { MAX_SELECTED } from '../../wording.js';
import { useAddress } from '../address.js';
import { changes, request } from '../api.js';
import { useLive } from '../live.js';
import { DeleteDialog, ExpiryDialog } from './memory-dialogs.js';

const MARKS = { pin: 'Pin', unpin: 'Unpin', disable: 'Disable', enable: 'Enable' } as const;

interface BulkBarProps {
  readonly selected: readonly MemoryView[];
  /** How many match the filters. */
  readonly total: number;
  readonly onSelect: (memories: readonly MemoryView[]) => void;
}

export function BulkBar({ selected, total, onSelect }: BulkBarProps): ReactElement {
  const { apply } = useLive();
  const { settings } = useAddress();
  const [dialog, setDialog] = useState<'expiry' | 'delete'>();
  const selectable = Math.min(total, MAX_SELECTED);
  const selectAll = (): Promise<void> =>
    request<MemoryList>(`/page/memories?${new URLSearchParams({ ...settings, offset: '0' })}`).then(
      ({ items }) => onSelect(items),
      // The page's banner tells of a server that is gone.
      () => undefined,
    );
  const shared = { memories: selected, onDone: () => onSelect([]), onClose: () => setDialog(undefined) };
  return (
    <section className="card bulk" aria-label="Selected memories">
      <strong>{plural(selected.length, 'memory', 'memories')} selected</strong>
      {selected.length < selectable && (
        <button type="button" className="link" onClick={selectAll}>
          Select {total > selectable ? 'the first' : 'all'} {formatCount(selectable)}
        </button>
      )}
      <button type="button" className="link" onClick={shared.onDone}>
        Select none
      </button>
      <span>
        {(['pin', 'unpin', 'disable', 'enable'] as const).map((action) => (
          <button type="button" key={action} onClick={() => apply(changes.changeAll(selected, action))}>
            {MARKS[action]}
          </button>
        ))}
        <button type="button" onClick={() => setDialog('expiry')}>
          Set expiry…
        </button>
        <button type="button" onClick={() => setDialog('delete')}>
          Delete…
        </button>
      </span>
      {dialog === 'expiry' && <ExpiryDialog {...shared} />}
      {dialog === 'delete' && <DeleteDialog {...shared} />}
    </section>
  );
}
