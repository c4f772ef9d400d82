import { type ReactElement, useState } from 'react';
import { plural } from '../../../text/display.js';
import type { MemoryList, MemoryView } from '../../views.js';
import { NO_MEMORIES } from '../../wording.js';
import { useAddress } from '../address.js';
import { Empty, Fault } from '../parts/basics.js';
import { PagedCard, usePage } from '../parts/pager.js';
import { DeleteDialog, EditDialog } from './memory-dialogs.js';
import { MemoryFilters, NO_FILTERS } from './memory-filters.js';
import { MemoryRow } from './memory-row.js';

export function MemoriesView(): ReactElement {
  const { settings, change } = useAddress();
  const [edited, setEdited] = useState<MemoryView>();
  const [doomed, setDoomed] = useState<MemoryView>();
  // A change would move its row from under the pointer, so the rows keep their places until the view changes.
  const [held, setHeld] = useState<{ view: string; ids: string[] }>();
  const view = JSON.stringify(settings);
  if (held && held.view !== view) setHeld(undefined);
  const { data: list, error } = usePage<MemoryList>('memories', { id: held?.ids ?? [] });
  if (!list) return <Fault message={error} />;

  const hold = (): void => setHeld({ view, ids: list.items.map(({ id }) => id) });
  const hasAny = Object.values(list.facets.scopes).some((count) => count > 0);
  const mostRecalls = Math.max(...list.items.map(({ recalls }) => recalls));
  const heading = (
    <>
      <h2 aria-live="polite">{plural(list.total, 'memory', 'memories')}</h2>
      <button type="button" className={held ? 'link' : 'link absent'} onClick={() => setHeld(undefined)}>
        Sort and filter again
      </button>
    </>
  );
  return (
    <>
      <Fault message={error} />
      {hasAny && <MemoryFilters {...list.facets} />}
      <PagedCard page={list} heading={heading}>
        {!hasAny && <Empty title="No memories yet">{NO_MEMORIES}</Empty>}
        {hasAny && list.total === 0 && (
          <Empty title="No memory matches">
            <button type="button" onClick={() => change(NO_FILTERS)}>
              Clear the search and filters
            </button>
          </Empty>
        )}
        <ul className="memories">
          {list.items.map((memory) => (
            <MemoryRow
              key={memory.id}
              memory={memory}
              mostRecalls={mostRecalls}
              onMark={hold}
              onEdit={() => setEdited(memory)}
              onDelete={() => setDoomed(memory)}
            />
          ))}
        </ul>
      </PagedCard>
      {edited && <EditDialog memory={edited} onClose={() => setEdited(undefined)} />}
      {doomed && (
        <DeleteDialog memory={doomed} onDeleted={() => setHeld(undefined)} onClose={() => setDoomed(undefined)} />
      )}
    </>
  );
}
