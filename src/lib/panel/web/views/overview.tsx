import type { ReactElement } from 'react';
import { noBillReason, nothingSaved } from '../../bill/wording.js';
import { toneOf } from '../../columns.js';
import { narrowedTo } from '../../empty.js';
import { dollars, percent } from '../../formats.js';
import type { Overview, Summary } from '../../views.js';
import { caveats, FIRST_STEPS, proxyVerdict, qualityVerdict } from '../../wording.js';
import { useAddress } from '../address.js';
import { useView } from '../live.js';
import { Fault } from '../parts/basics.js';
import { BillCard } from './bill.js';
import { ChangesCard } from './changes.js';
import { FlowChart } from './flow-chart.js';
import { SavingCard } from './saving.js';

function Evidence({ summary }: { readonly summary: Summary }): ReactElement {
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
      <h2>To get started</h2>
      <p>Run these in a project. What they save appears here after your next session.</p>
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
  const narrowed = { project: narrowing.project, since: narrowing.period };
  const noBill = noBillReason(overview.bill, narrowed);
  const bill = noBill ? undefined : overview.bill.bill;
  const isKnown = overview.bill.checks !== undefined;
  const hasSaving = isKnown && summary.saving.sources.length > 0;
  return (
    <>
      <Fault message={error} />
      {isKnown && !hasSaving && <h2>{nothingSaved(narrowed)}</h2>}
      <div className={bill && hasSaving ? 'columns lead' : 'columns'}>
        {hasSaving && <SavingCard {...overview} />}
        {bill && <BillCard bill={bill} />}
      </div>
      {bill ? <ChangesCard bill={bill} /> : <p className="aside footnote">{noBill}</p>}
      {isKnown && !hasSaving && !narrowedTo(narrowed) && <FirstSteps />}
      {summary.creditedTokens + summary.chargedTokens > 0 && <FlowChart trend={trend} />}
      <Evidence summary={summary} />
      <Files summary={summary} files={files} />
    </>
  );
}
