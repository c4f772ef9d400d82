import type { ReactElement } from 'react';
import { formatCount, plural } from '../../../text/display.js';
import type { Selection } from '../../memory-list.js';
import type { BulkAction, MemoryList } from '../../views.js';
import { MAX_SELECTED } from '../../wording.js';
import { useAddress } from '../address.js';
import { changes, request } from '../api.js';
import { useLive } from '../live.js';
import type { Asked } from './memory-dialogs.js';

const MARKS = { pin: 'Pin', unpin: 'Unpin', disable: 'Disable', enable: 'Enable' } as const;

interface BulkBarProps {
  readonly selection: Selection;
  /** How many match the filters. */
  readonly total: number;
  /** Called before a change that could move the rows. */
  readonly onMark: () => void;
  readonly onAsk: (asked: Asked) => void;
}

export const focusBulkBar = (): void => document.querySelector<HTMLElement>('.bulk > span > button')?.focus();

/** Each action ends the selection, as in the TUI. */
export function BulkBar({ selection, total, onMark, onAsk }: BulkBarProps): ReactElement {
  const { memories: selected } = selection;
  const { apply } = useLive();
  const { settings } = useAddress();
  const selectable = Math.min(total, MAX_SELECTED);
  const selectAll = (): Promise<void> =>
    request<MemoryList>(`/page/memories?${new URLSearchParams({ ...settings, offset: '0' })}`).then(
      ({ items }) => selection.set(items),
      // The page's banner tells of a server that is gone.
      () => undefined,
    );
  const onDone = (): void => selection.set([]);
  const mark = (action: BulkAction): Promise<void> => {
    onMark();
    onDone();
    return apply(changes.changeAll(selected, action));
  };
  return (
    <section className="card bulk" aria-label="Selected memories">
      <strong>{plural(selected.length, 'memory', 'memories')} selected</strong>
      {selected.length < selectable && (
        <button type="button" className="link" onClick={selectAll}>
          Select {total > selectable ? 'the first' : 'all'} {formatCount(selectable)}
        </button>
      )}
      <button type="button" className="link" onClick={onDone}>
        Select none
      </button>
      <span>
        {(['pin', 'unpin', 'disable', 'enable'] as const).map((action) => (
          <button type="button" key={action} onClick={() => mark(action)}>
            {MARKS[action]}
          </button>
        ))}
        <button type="button" onClick={() => onAsk({ dialog: 'expiry', memories: selected, onDone })}>
          Set expiry…
        </button>
        <button type="button" onClick={() => onAsk({ dialog: 'delete', memories: selected, onDone })}>
          Delete…
        </button>
      </span>
    </section>
  );
}
