import type { ReactElement } from 'react';
import { plural } from '../../../text/display.js';
import { conversationFacts } from '../../bill/wording.js';
import { CONVERSATION_COLUMNS, stepColumns } from '../../columns.js';
import { NO_STEPS } from '../../story.js';
import type { ConversationView, Step, Timeline } from '../../views.js';
import { hrefOf, useAddress } from '../address.js';
import { Fault } from '../parts/basics.js';
import { Entries } from '../parts/entries.js';
import { ListCard } from '../parts/list-card.js';
import { PagedCard, usePage } from '../parts/pager.js';
import { Table } from '../parts/table.js';
import { CourseChart } from './course-chart.js';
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
  const explain = ({ number, mark }: Step): ReactElement =>
    mark ? (
      <p className="explanation text">{mark.broughtBack ?? 'Thrift brought nothing back here.'}</p>
    ) : (
      <Explanation number={number} conversation={timeline?.conversation.id} />
    );
  return (
    <>
      <p>
        <a href={hrefOf('Timeline', narrowing)}>← All conversations</a>
      </p>
      <Fault message={error} />
      {timeline && <bdi>{conversationFacts(timeline.conversation)}</bdi>}
      {timeline?.course ? <CourseChart {...timeline.course} /> : <p className="aside">{timeline?.noCourse}</p>}
      {timeline?.course && timeline.total === 0 && <p className="aside">{NO_STEPS}</p>}
      {timeline && timeline.total > 0 && (
        <PagedCard page={timeline} heading={<h2>{plural(timeline.total, 'event')}</h2>}>
          <Entries look="step" columns={stepColumns(timeline.items)} rows={timeline.items} explain={explain} />
        </PagedCard>
      )}
    </>
  );
}

export function TimelineView(): ReactElement {
  return useAddress().settings.conversation ? <Conversation /> : <Conversations />;
}
