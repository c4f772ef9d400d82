import type { ReactElement } from 'react';
import { formatCount, plural } from '../../../text/display.js';
import { ago, folderName } from '../../formats.js';
import { sentSummary } from '../../story.js';
import type { Page, ReceiptView } from '../../views.js';
import { AGAINST_EVERYTHING, NO_RECEIPTS, PRESSURE_TONES } from '../../wording.js';
import { Empty, Fault } from '../parts/basics.js';
import { PagedCard, usePage } from '../parts/pager.js';
import { Explained } from './receipt-details.js';

const FIGURES = [
  ['Injected', 'injectedTokens'],
  ['Baseline', 'baselineTokens'],
  ['Saved', 'savedTokens'],
] as const;

function ReceiptRow({ receipt }: { readonly receipt: ReceiptView }): ReactElement {
  const { number, at, agentId, via, project, budgetPressure = 'none', withheld } = receipt;
  return (
    <Explained look="receipt" number={number}>
      <span className="when">{ago(at, Date.now())}</span>
      <span className="who">
        <bdi>{agentId}</bdi> {via !== agentId && <bdi className="aside">{via}</bdi>}
      </span>
      <bdi data-title="Project">{project ? folderName(project.path) : '–'}</bdi>
      <span className="what" data-title="Sent">
        {withheld ? <span className="badge loss">withheld</span> : <bdi>{sentSummary(receipt) || '–'}</bdi>}{' '}
        {budgetPressure !== 'none' && (
          <span className={`badge ${PRESSURE_TONES[budgetPressure]}`}>{budgetPressure} pressure</span>
        )}
      </span>
      {FIGURES.map(([title, field]) => (
        <span className="number" data-title={title} key={title}>
          {formatCount(receipt[field])}
        </span>
      ))}
    </Explained>
  );
}

export function ReceiptsView(): ReactElement {
  const { data: page, error } = usePage<Page<ReceiptView>>('receipts');
  if (!page) return <Fault message={error} />;
  return (
    <>
      <Fault message={error} />
      <PagedCard page={page} heading={<h2>{plural(page.total, 'receipt')}</h2>}>
        {page.total === 0 ? (
          <Empty title="No receipts yet">{NO_RECEIPTS}</Empty>
        ) : (
          <div className="entry receipt titles" aria-hidden="true">
            {['When', 'Agent or hook', 'Project', 'Sent'].map((title) => (
              <span key={title}>{title}</span>
            ))}
            {FIGURES.map(([title]) => (
              <span className="number" key={title}>
                {title}
              </span>
            ))}
          </div>
        )}
        {page.items.map((receipt) => (
          <ReceiptRow key={receipt.number} receipt={receipt} />
        ))}
      </PagedCard>
      {page.total > 0 && (
        <p className="aside footnote">
          Open a receipt to see what set it off, what was sent and why. Baseline and saved are {AGAINST_EVERYTHING}.
        </p>
      )}
    </>
  );
}
