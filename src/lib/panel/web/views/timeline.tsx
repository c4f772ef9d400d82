import type { ReactElement } from 'react';
import { formatCount, plural } from '../../../text/display.js';
import { ago, signed } from '../../formats.js';
import { EVENT_TONES, NO_CONVERSATIONS, utcTime } from '../../story.js';
import type { ConversationView, Page, Step, Timeline } from '../../views.js';
import { UNATTRIBUTED } from '../../wording.js';
import { hrefOf, useAddress } from '../address.js';
import { Empty, Fault, Net, toneOf } from '../parts/basics.js';
import { PagedCard, usePage } from '../parts/pager.js';
import { type Column, Table } from '../parts/table.js';
import { Explained } from './receipt-details.js';

function Conversations(): ReactElement {
  const { narrowing } = useAddress();
  const { data: page, error } = usePage<Page<ConversationView>>('conversations');
  if (!page) return <Fault message={error} />;

  const nets = page.items.map(({ netSavedTokens }) => netSavedTokens);
  const columns: Column<ConversationView>[] = [
    {
      title: 'Began (UTC)',
      cell: ({ id, firstAt }) => (
        <>
          <a href={hrefOf('Timeline', { ...narrowing, conversation: id })}>{utcTime(firstAt).slice(0, 16)}</a>
          <bdi className="aside below">{id}</bdi>
        </>
      ),
    },
    { title: 'Project', look: 'words', cell: ({ project = UNATTRIBUTED }) => <bdi>{project}</bdi> },
    { title: 'Client', look: 'words', cell: ({ client = '–' }) => client },
    { title: 'Last active', cell: ({ lastAt }) => ago(lastAt, Date.now()) },
    { title: 'Receipts', cell: ({ runs }) => formatCount(runs) },
    { title: 'Net saving', cell: ({ netSavedTokens }) => <Net tokens={netSavedTokens} among={nets} /> },
  ];
  return (
    <>
      <Fault message={error} />
      <PagedCard page={page} heading={<h2>{plural(page.total, 'conversation')}</h2>}>
        {page.total === 0 ? (
          <Empty title="No conversations yet">{NO_CONVERSATIONS}</Empty>
        ) : (
          <Table columns={columns} rows={page.items} keyOf={({ id }) => id} />
        )}
      </PagedCard>
    </>
  );
}

function StepCells({ step, nets }: { readonly step: Step; readonly nets: readonly number[] }): ReactElement {
  const { at, subAgent, events, netTokens, runningNetTokens } = step;
  return (
    <>
      <span className="when" title={`${utcTime(at)} UTC`}>
        {utcTime(at).slice(11)}
      </span>
      <span className="what">
        {events.map(({ event, what }) => (
          <span key={event}>
            <span className={`badge ${EVENT_TONES[event] ?? ''}`}>{event}</span> <bdi>{what}</bdi>
          </span>
        ))}
        {subAgent && <bdi className="aside">in sub-agent {subAgent}</bdi>}
      </span>
      <span className={`number ${toneOf(netTokens)}`} data-title="Change">
        {signed(netTokens)}
      </span>
      <span className="number running" data-title="Running net">
        <Net tokens={runningNetTokens} among={nets} />
      </span>
    </>
  );
}

function Conversation(): ReactElement {
  const { narrowing } = useAddress();
  const { data: timeline, error } = usePage<Timeline>('timeline');
  const back = (
    <p>
      <a href={hrefOf('Timeline', narrowing)}>← All conversations</a>
    </p>
  );
  if (!timeline)
    return (
      <>
        {back}
        <Fault message={error} />
      </>
    );

  const { id, project, client, firstAt, netSavedTokens } = timeline.conversation;
  const nets = timeline.items.map(({ runningNetTokens }) => runningNetTokens);
  const heading = (
    <>
      <h2>
        Net <span className={toneOf(netSavedTokens)}>{signed(netSavedTokens)}</span> tokens
      </h2>
      <bdi className="aside">{[project, client, utcTime(firstAt).slice(0, 10), id].filter(Boolean).join(' · ')}</bdi>
    </>
  );
  return (
    <>
      {back}
      <Fault message={error} />
      <PagedCard page={timeline} heading={heading}>
        <div className="entry step titles" aria-hidden="true">
          <span>Time (UTC)</span>
          <span>What happened</span>
          <span className="number">Change</span>
          <span className="number">Running net</span>
        </div>
        {timeline.items.map((step) => (
          <Explained key={`${id} ${step.number}`} look="step" number={step.number} conversation={id}>
            <StepCells step={step} nets={nets} />
          </Explained>
        ))}
      </PagedCard>
    </>
  );
}

export function TimelineView(): ReactElement {
  return useAddress().settings.conversation ? <Conversation /> : <Conversations />;
}
