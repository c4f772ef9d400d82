import type { ReactElement } from 'react';
import { formatCount, plural } from '../../../text/display.js';
import { noBillReason } from '../../bill-wording.js';
import { toneOf } from '../../columns.js';
import { dollars, percent, signed } from '../../formats.js';
import type { Overview, Summary } from '../../views.js';
import {
  AGAINST_EVERYTHING,
  caveats,
  chargeList,
  FIRST_STEPS,
  hasNoFigures,
  moneyAssumptions,
  NOTHING_NARROWED,
  netAdvice,
  proxyVerdict,
  qualityVerdict,
} from '../../wording.js';
import { useAddress } from '../address.js';
import { useView } from '../live.js';
import { Empty, Fault, Meter } from '../parts/basics.js';
import { AdviceCard, BillCard } from './bill.js';
import { FlowChart } from './flow-chart.js';

interface SummaryProps {
  readonly summary: Summary;
}

function NetCard({ summary }: SummaryProps): ReactElement {
  const { netSavedTokens, creditedTokens, chargedTokens, estimatedUsd } = summary;
  const larger = Math.max(creditedTokens, chargedTokens);
  const advice = netAdvice(summary);
  return (
    <section className="card net">
      <h2>Thrift’s net saving</h2>
      <p className="headline">
        <strong className={toneOf(netSavedTokens)}>{signed(netSavedTokens)}</strong> tokens
      </p>
      <dl className="balance">
        <dt>Kept out of contexts</dt>
        <dd>
          <Meter share={creditedTokens / larger} tone="gain" /> <span>{formatCount(creditedTokens)}</span>
        </dd>
        <dt>Put in by Thrift</dt>
        <dd>
          <Meter share={chargedTokens / larger} tone="cost" /> <span>{formatCount(chargedTokens)}</span>
        </dd>
      </dl>
      {chargedTokens > 0 && <p className="aside">Put in: {chargeList(summary)}.</p>}
      {advice && <p className="advice">{advice}</p>}
      <div className="money">
        <p>
          <strong>{dollars(estimatedUsd)}</strong> estimated
        </p>
        <p className="aside">{moneyAssumptions(summary.pricing)}</p>
      </div>
    </section>
  );
}

function ReceiptsCard({ summary }: SummaryProps): ReactElement {
  const figures = [
    ['Baseline', formatCount(summary.baselineTokens), 'all memory in scope'],
    ['Injected', formatCount(summary.injectedTokens), 'what agents were given'],
    ['Saved', formatCount(summary.savedTokens), 'baseline less injected'],
    ['Rate', percent(summary.savingsRatio), 'saved out of baseline'],
  ];
  return (
    <section className="card sums">
      <h2>
        {plural(summary.runs, 'receipt')}, {AGAINST_EVERYTHING}
      </h2>
      <dl>
        {figures.map(([name, figure, meaning]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd className="figure">{figure}</dd>
            <dd className="aside">{meaning}</dd>
          </div>
        ))}
      </dl>
      <p className="aside">A comparison, not a bill: without Thrift an agent might never have loaded all of it.</p>
    </section>
  );
}

function Evidence({ summary }: SummaryProps): ReactElement {
  const { pairedRuns, proxy } = summary;
  const cards = [
    ['Quality', percent(pairedRuns.sameOutcome / pairedRuns.pairs), '', qualityVerdict(summary)],
    ['Proxy', dollars(proxy.pricedRequests > 0 ? proxy.savedUsd : null), toneOf(proxy.savedUsd), proxyVerdict(summary)],
  ];
  return (
    <div className="columns">
      {cards
        .filter(([, , , verdict]) => verdict)
        .map(([title, figure, tone, verdict]) => (
          <section className="card verdict" key={title}>
            <h2>{title}</h2>
            <p className={`figure ${tone}`}>{figure}</p>
            <p>{verdict}</p>
          </section>
        ))}
    </div>
  );
}

function FirstSteps(): ReactElement {
  return (
    <section className="card welcome">
      <h2>No receipts yet</h2>
      <p>Run these in a project. The figures appear here as soon as an agent recalls something.</p>
      <ol>
        {FIRST_STEPS.map(({ command, effect }) => (
          <li key={command}>
            <code>{command}</code> <span>{effect}</span>
          </li>
        ))}
      </ol>
    </section>
  );
}

function Files({ summary, files }: Pick<Overview, 'summary' | 'files'>): ReactElement {
  return (
    <section className="card files">
      <h2>The files behind these numbers</h2>
      <dl>
        {files.map(({ name, path, content }) => (
          <div key={name}>
            <dt>
              {name} <span className="aside">· {content}</span>
            </dt>
            <dd>
              <code>{path}</code>
            </dd>
          </div>
        ))}
      </dl>
      {caveats(summary).map((caveat) => (
        <p className="advice" key={caveat}>
          {caveat}
        </p>
      ))}
    </section>
  );
}

export function OverviewView(): ReactElement {
  const { narrowing } = useAddress();
  const { data: overview, error } = useView<Overview>('overview', narrowing);
  if (!overview) return <Fault message={error} />;

  const { summary, trend, files } = overview;
  const noBill = noBillReason(overview.bill);
  const bill = noBill ? undefined : overview.bill.bill;
  const hasFigures = !hasNoFigures(summary);
  const isNarrowed = Object.keys(narrowing).length > 0;
  return (
    <>
      <Fault message={error} />
      <div className={bill && hasFigures ? 'columns lead' : 'columns'}>
        {bill && <BillCard bill={bill} />}
        {hasFigures && <NetCard summary={summary} />}
        {hasFigures && !bill && <ReceiptsCard summary={summary} />}
      </div>
      {bill ? (
        <AdviceCard bill={bill} />
      ) : (
        hasFigures && <p className="aside footnote">Where the money went: {noBill}</p>
      )}
      {!hasFigures && (isNarrowed ? <Empty title="No receipts">{NOTHING_NARROWED}</Empty> : <FirstSteps />)}
      {hasFigures && <FlowChart trend={trend} />}
      {hasFigures && bill && <ReceiptsCard summary={summary} />}
      <Evidence summary={summary} />
      <Files summary={summary} files={files} />
    </>
  );
}
