import type { ReactElement } from 'react';
import { TOPIC_COLUMNS } from '../../columns.js';
import { TOPICS_MEANING } from '../../story.js';
import type { TopicView } from '../../views.js';
import { ListCard } from '../parts/list-card.js';
import { Table } from '../parts/table.js';

export function TopicsView(): ReactElement {
  return (
    <ListCard<TopicView> list="topics" hint={TOPICS_MEANING}>
      {(rows) => <Table columns={TOPIC_COLUMNS} rows={rows} keyOf={({ file }) => file} />}
    </ListCard>
  );
}
