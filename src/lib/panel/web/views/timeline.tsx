import type { ReactElement } from 'react';
import { CONVERSATION_COLUMNS, STEP_COLUMNS, toneOf } from '../../columns.js';
import { localTime, signed } from '../../formats.js';
import type { ConversationView, Timeline } from '../../views.js';
import { hrefOf, useAddress } from '../address.js';
import { Fault } from '../parts/basics.js';
import { Entries } from '../parts/entries.js';
import { ListCard } from '../parts/list-card.js';
import { PagedCard, usePage } from '../parts/pager.js';
import { Table } from '../parts/table.js';
import { Explanation } from './receipt-details.js';

function Conversations(): ReactElement {
  const { narrowing } = useAddress();
  const linkOf = ({ id }: ConversationView): string => hrefOf('Timeline', { ...narrowing, conversation: id });
  return (
    <ListCard<ConversationView> list="conversations">
      {(rows) => <Table columns={CONVERSATION_COLUMNS} rows={rows} keyOf={({ id }) => id} linkOf={linkOf} />}
    </ListCard>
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
  const heading = (
    <>
      <h2>
        Net <span className={toneOf(netSavedTokens)}>{signed(netSavedTokens)}</span> tokens
      </h2>
      <bdi className="aside">{[project, client, localTime(firstAt).slice(0, 10), id].filter(Boolean).join(' · ')}</bdi>
    </>
  );
  return (
    <>
      {back}
      <Fault message={error} />
      <PagedCard page={timeline} heading={heading}>
        <Entries
          look="step"
          columns={STEP_COLUMNS}
          rows={timeline.items}
          explain={({ number }) => <Explanation number={number} conversation={id} />}
        />
      </PagedCard>
    </>
  );
}

export function TimelineView(): ReactElement {
  return useAddress().settings.conversation ? <Conversation /> : <Conversations />;
}
