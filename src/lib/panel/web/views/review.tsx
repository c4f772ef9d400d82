import { type ReactElement, useState } from 'react';
import { plural } from '../../../text/display.js';
import type { FindingView, Page } from '../../views.js';
import { FINDING_NAMES, KEEP_EFFECT, NOTHING_TO_REVIEW } from '../../wording.js';
import { changes } from '../api.js';
import { useLive } from '../live.js';
import { Empty, Fault } from '../parts/basics.js';
import { useKeptFocus } from '../parts/kept-focus.js';
import { PagedCard, usePage } from '../parts/pager.js';
import { type Asked, MemoryDialog } from './memory-dialogs.js';
import { MemoryRow } from './memory-row.js';

export function Review(): ReactElement {
  const { apply } = useLive();
  const [asked, setAsked] = useState<Asked>();
  useKeptFocus('.finding');
  const { data: page, error } = usePage<Page<FindingView>>('review');
  if (!page) return error ? <Fault message={error} /> : <p className="aside">Comparing the memories…</p>;
  return (
    <>
      <Fault message={error} />
      <PagedCard
        page={page}
        heading={
          <>
            <h2>{plural(page.total, 'finding')}</h2>
            <p className="aside">{KEEP_EFFECT}</p>
          </>
        }
      >
        {page.total === 0 && <Empty title="Nothing to review">{NOTHING_TO_REVIEW}</Empty>}
        {page.items.map((finding) => (
          <article className="finding" key={finding.id}>
            <header>
              <span className="badge cost">{FINDING_NAMES[finding.kind]}</span> <bdi>{finding.reason}</bdi>
              {finding.memories.length > 1 && (
                <button type="button" onClick={() => setAsked({ dialog: 'merge', memories: finding.memories })}>
                  Merge…
                </button>
              )}
              <button type="button" onClick={() => apply(changes.keep(finding.id))}>
                {finding.memories.length > 1 ? 'Keep both' : 'Keep'}
              </button>
            </header>
            <ul className="memories">
              {finding.memories.map((memory) => (
                <MemoryRow
                  key={memory.id}
                  memory={memory}
                  mostRecalls={Math.max(...finding.memories.map(({ recalls }) => recalls))}
                  onAsk={setAsked}
                />
              ))}
            </ul>
          </article>
        ))}
      </PagedCard>
      {asked && <MemoryDialog {...asked} onClose={() => setAsked(undefined)} />}
    </>
  );
}
