import type { ReactElement } from 'react';
import { SOURCE_NAMES, shareText, sourceBasis } from '../../../accounting/saving/wording.js';
import { lossAdvice, savingNotes } from '../../bill/wording.js';
import { toneOf } from '../../columns.js';
import { dollars } from '../../formats.js';
import type { Overview } from '../../views.js';

export function SavingCard({ summary, bill: { checks = [] } }: Overview): ReactElement {
  const { netUsd, share, sources } = summary.saving;
  const advice = lossAdvice(summary);
  return (
    <section className="card net">
      <h2>{(netUsd ?? 0) < 0 ? 'Thrift cost more than it saved' : 'Thrift saved, net'}</h2>
      <p className="headline">
        <strong className={toneOf(netUsd)}>{dollars(netUsd)}</strong> {share !== null && shareText(share)}
      </p>
      <dl className="sources">
        {sources.map((source) => (
          <div key={source.id}>
            <dt>
              {SOURCE_NAMES[source.id]} <span className="aside below">{sourceBasis(source)}</span>
            </dt>
            <dd className={`number ${toneOf(source.usd)}`}>{dollars(source.usd)}</dd>
          </div>
        ))}
      </dl>
      {checks.map(({ client, isLoss, message }) => (
        <p className={isLoss ? 'fault' : undefined} key={client}>
          {message}
        </p>
      ))}
      {advice && <p className="advice">{advice}</p>}
      <p className="aside">{savingNotes(summary).join(' ')}</p>
    </section>
  );
}
