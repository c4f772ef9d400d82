import { type ReactElement, useState } from 'react';
import { plural } from '../../../text/display.js';
import { type Hold, stillHolds, storesAny, useSelection } from '../../memory-list.js';
import type { LastChange, MemoryList } from '../../views.js';
import { NO_MEMORIES } from '../../wording.js';
import { hrefOf, useAddress } from '../address.js';
import { changes } from '../api.js';
import { useLive, useView } from '../live.js';
import { Empty, Fault } from '../parts/basics.js';
import { useKeptFocus } from '../parts/kept-focus.js';
import { PagedCard, usePage } from '../parts/pager.js';
import { BulkBar } from './bulk-bar.js';
import { type Asked, MemoryDialog } from './memory-dialogs.js';
import { MemoryFilters, NO_FILTERS } from './memory-filters.js';
import { MemoryRow } from './memory-row.js';
import { Review } from './review.js';

function AllMemories(): ReactElement {
  const { settings, change } = useAddress();
  const [asked, setAsked] = useState<Asked>();
  // A change would move its row from under the pointer, so the rows keep their places until the view changes.
  const view = JSON.stringify(settings);
  const [held, setHeld] = useState<Hold & { view: string }>();
  const { data: list, error } = usePage<MemoryList>('memories', { id: held?.view === view ? held.ids : [] });
  if (held && (held.view !== view || (list && !stillHolds(held, list)))) setHeld(undefined);
  const selection = useSelection(JSON.stringify({ ...settings, offset: undefined }), list);
  useKeptFocus('.memories > li');
  if (!list) return <Fault message={error} />;

  const hasAny = storesAny(list.facets);
  const mostRecalls = Math.max(...list.items.map(({ recalls }) => recalls));
  const hold = (): void => setHeld(held ?? { view, ids: list.items.map(({ id }) => id), total: list.total });
  const ask = (question: Asked): void => {
    if (question.dialog !== 'delete') hold();
    setAsked(question);
  };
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
              selection={selection}
              onMark={hold}
              onAsk={ask}
            />
          ))}
        </ul>
      </PagedCard>
      {selection.memories.length > 0 && <BulkBar selection={selection} total={list.total} onMark={hold} onAsk={ask} />}
      {asked && <MemoryDialog {...asked} onClose={() => setAsked(undefined)} />}
    </>
  );
}

export function MemoriesView(): ReactElement {
  const { apply } = useLive();
  const { settings, narrowing } = useAddress();
  const last = useView<{ change?: LastChange }>('last-change').data?.change;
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
        <button type="button" className="link" aria-disabled={!last} onClick={() => apply(changes.undo(last?.removal))}>
          <bdi>{last ? `Undo: ${last.name}` : 'Nothing to undo'}</bdi>
        </button>
      </nav>
      {isReview ? <Review /> : <AllMemories />}
    </>
  );
}
