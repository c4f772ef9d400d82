import { type ReactElement, useState } from 'react';
import { plural } from '../../../text/display.js';
import type { MemoryList, MemoryView } from '../../views.js';
import { NO_MEMORIES } from '../../wording.js';
import { hrefOf, useAddress } from '../address.js';
import { changes } from '../api.js';
import { useLive } from '../live.js';
import { Empty, Fault } from '../parts/basics.js';
import { PagedCard, usePage } from '../parts/pager.js';
import { BulkBar } from './bulk-bar.js';
import { type Asked, MemoryDialog } from './memory-dialogs.js';
import { MemoryFilters, NO_FILTERS } from './memory-filters.js';
import { MemoryRow } from './memory-row.js';
import { Review } from './review.js';

/** State that lasts until `key` changes. */
function useStateWithin<Value>(key: string): [Value | undefined, (value?: Value) => void] {
  const [kept, keep] = useState<{ key: string; value?: Value }>({ key });
  if (kept.key !== key) keep({ key });
  return [kept.value, (value) => keep({ key, value })];
}

function AllMemories(): ReactElement {
  const { settings, change } = useAddress();
  const [asked, setAsked] = useState<Asked>();
  // A change would move its row from under the pointer, so the rows keep their places until the view changes.
  const [held, setHeld] = useStateWithin<string[]>(JSON.stringify(settings));
  // A selection outlasts a turn of the page, but no filter may hide it.
  const [selected = [], setSelected] = useStateWithin<readonly MemoryView[]>(
    JSON.stringify({ ...settings, offset: undefined }),
  );
  const { data: list, error } = usePage<MemoryList>('memories', { id: held ?? [] });
  if (!list) return <Fault message={error} />;

  const hasAny = Object.values(list.facets.scopes).some((count) => count > 0);
  const mostRecalls = Math.max(...list.items.map(({ recalls }) => recalls));
  const others = (memory: MemoryView): MemoryView[] => selected.filter(({ id }) => id !== memory.id);
  const select = (memories: readonly MemoryView[]): void => {
    setSelected(memories);
    if (memories.length === 0) setHeld();
  };
  const heading = (
    <>
      <h2 aria-live="polite">{plural(list.total, 'memory', 'memories')}</h2>
      <button type="button" className={held ? 'link' : 'link absent'} onClick={() => setHeld()}>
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
              isSelected={others(memory).length < selected.length}
              onSelect={(isSelected) => setSelected(isSelected ? [...selected, memory] : others(memory))}
              onMark={() => setHeld(list.items.map(({ id }) => id))}
              onAsk={setAsked}
            />
          ))}
        </ul>
      </PagedCard>
      {selected.length > 0 && <BulkBar selected={selected} total={list.total} onSelect={select} />}
      {asked && <MemoryDialog {...asked} onDone={() => setHeld()} onClose={() => setAsked(undefined)} />}
    </>
  );
}

export function MemoriesView(): ReactElement {
  const { apply } = useLive();
  const { settings, narrowing } = useAddress();
  const isReview = settings.view === 'review';
  return (
    <>
      <nav className="modes" aria-label="Lists of memories">
        <a href={hrefOf('Memories', narrowing)} aria-current={isReview ? undefined : 'true'}>
          All
        </a>
        <a href={hrefOf('Memories', { ...narrowing, view: 'review' })} aria-current={isReview ? 'true' : undefined}>
          Review
        </a>
        <button type="button" className="link" onClick={() => apply(changes.undoDeletion())}>
          Undo the last deletion
        </button>
      </nav>
      {isReview ? <Review /> : <AllMemories />}
    </>
  );
}
