import { type ReactElement, useState } from 'react';
import { plural } from '../../../text/display.js';
import type { FindingView, MemoryView, Page } from '../../views.js';
import { FINDING_NAMES, KEEP_EFFECT, MERGE_EFFECT, NOTHING_TO_REVIEW } from '../../wording.js';
import { changes } from '../api.js';
import { useLive } from '../live.js';
import { Empty, Fault } from '../parts/basics.js';
import { Dialog } from '../parts/dialog.js';
import { PagedCard, usePage } from '../parts/pager.js';
import { type Asked, MemoryDialog } from './memory-dialogs.js';
import { MemoryRow } from './memory-row.js';

function MergeDialog({
  finding,
  onClose,
}: {
  readonly finding: FindingView;
  readonly onClose: () => void;
}): ReactElement {
  const { attempt } = useLive();
  const [older, newer] = finding.memories as [MemoryView, MemoryView];
  const [text, setText] = useState(newer.text);
  return (
    <Dialog
      title="Merge these two"
      action="Merge"
      onAction={(cancelled) => attempt(changes.merge(finding.id, text), undefined, cancelled)}
      onClose={onClose}
    >
      <blockquote dir="auto">{older.text}</blockquote>
      <textarea
        aria-label="Merged text"
        dir="auto"
        rows={5}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <p className="aside">{MERGE_EFFECT}</p>
    </Dialog>
  );
}

export function Review(): ReactElement {
  const { apply } = useLive();
  const [asked, setAsked] = useState<Asked>();
  const [merged, setMerged] = useState<FindingView>();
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
                <button type="button" onClick={() => setMerged(finding)}>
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
      {merged && <MergeDialog finding={merged} onClose={() => setMerged(undefined)} />}
    </>
  );
}
