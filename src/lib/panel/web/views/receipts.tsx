import type { ReactElement } from 'react';
import { formatCount, plural } from '../../../text/display.js';
import { ago } from '../../formats.js';
import type { Page, ReceiptView } from '../../views.js';
import {
  AGAINST_EVERYTHING,
  injectedName,
  NO_RECEIPTS,
  noMemoriesReason,
  PRESSURE_TONES,
  receiptNotes,
} from '../../wording.js';
import { Empty, Fault } from '../parts/basics.js';
import { PagedCard, usePage } from '../parts/pager.js';

const FIGURES = [
  ['Injected', 'injectedTokens'],
  ['Baseline', 'baselineTokens'],
  ['Saved', 'savedTokens'],
] as const;

function ReceiptDetails({ receipt }: { readonly receipt: ReceiptView }): ReactElement {
  const { memories } = receipt;
  return (
    <div className="injected">
      {memories.length === 0 && <p>{noMemoriesReason(receipt)}</p>}
      <ul>
        {memories.map((memory) => (
          <li key={memory.id}>
            <code>{memory.id}</code> <bdi className={memory.preview ? undefined : 'aside'}>{injectedName(memory)}</bdi>
          </li>
        ))}
      </ul>
      <p className="aside">{receiptNotes(receipt).join(' · ')}</p>
    </div>
  );
}

function ReceiptRow({ receipt }: { readonly receipt: ReceiptView }): ReactElement {
  const { at, agentId, via, budgetPressure, memories } = receipt;
  return (
    <details>
      <summary className="receipt">
        <span className="when">{ago(at, Date.now())}</span>
        <bdi className="who">{agentId}</bdi>
        <span data-title="Surface">{via}</span>
        <span data-title="Pressure">
          {receipt.withheld ? (
            <span className="badge loss">withheld</span>
          ) : budgetPressure ? (
            <span className={`badge ${PRESSURE_TONES[budgetPressure] ?? ''}`}>{budgetPressure}</span>
          ) : (
            '–'
          )}
        </span>
        <span className="number" data-title="Memories">
          {receipt.memoryIds ? memories.length : '–'}
        </span>
        {FIGURES.map(([title, field]) => (
          <span className="number" data-title={title} key={title}>
            {formatCount(receipt[field])}
          </span>
        ))}
      </summary>
      <ReceiptDetails receipt={receipt} />
    </details>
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
          <div className="receipt titles" aria-hidden="true">
            {['When', 'Agent', 'Surface', 'Pressure'].map((title) => (
              <span key={title}>{title}</span>
            ))}
            {['Memories', ...FIGURES.map(([title]) => title)].map((title) => (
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
          The latest receipts; open one to see what it injected. Baseline and saved are {AGAINST_EVERYTHING}.
        </p>
      )}
    </>
  );
}
