import type { ReactElement } from 'react';
import { formatCount, plural } from '../../../text/display.js';
import { folderName } from '../../formats.js';
import { NO_TOPICS, TO_THE_CORE, TOPICS_MEANING, topicNeed } from '../../story.js';
import type { Page, TopicView } from '../../views.js';
import { Empty, Fault, Meter } from '../parts/basics.js';
import { PagedCard, usePage } from '../parts/pager.js';
import { type Column, Table } from '../parts/table.js';

const COLUMNS: Column<TopicView>[] = [
  {
    title: 'Topic',
    cell: ({ path, when, tokens, belongsInCore }) => (
      <>
        <bdi title={path}>{folderName(path)}</bdi>{' '}
        {belongsInCore && <span className="badge cost">Belongs in the core</span>}
        <bdi className="aside below">{tokens === undefined ? 'The file is gone.' : when}</bdi>
        {belongsInCore && <span className="aside below">{TO_THE_CORE}</span>}
      </>
    ),
  },
  { title: 'Project', look: 'words', cell: ({ project }) => <bdi>{project}</bdi> },
  { title: 'Tokens', cell: ({ tokens }) => (tokens === undefined ? '–' : formatCount(tokens)) },
  { title: 'Pushed', cell: ({ pushed }) => formatCount(pushed) },
  { title: 'Opened', cell: ({ opened }) => formatCount(opened) },
  { title: 'Named', cell: ({ named }) => formatCount(named) },
  { title: 'Denials', cell: ({ denied }) => formatCount(denied) },
  {
    title: 'Needed',
    cell: (topic) => (
      <>
        {topicNeed(topic)} <Meter share={topic.share ?? 0} tone={topic.belongsInCore ? 'cost' : 'neutral'} />
      </>
    ),
  },
];

export function TopicsView(): ReactElement {
  const { data: page, error } = usePage<Page<TopicView>>('topics');
  if (!page) return <Fault message={error} />;
  return (
    <>
      <Fault message={error} />
      {page.total > 0 && <p className="aside footnote">{TOPICS_MEANING}</p>}
      <PagedCard page={page} heading={<h2>{plural(page.total, 'topic')}</h2>}>
        {page.total === 0 ? (
          <Empty title="No topics yet">{NO_TOPICS}</Empty>
        ) : (
          <Table columns={COLUMNS} rows={page.items} keyOf={({ file }) => file} />
        )}
      </PagedCard>
    </>
  );
}
