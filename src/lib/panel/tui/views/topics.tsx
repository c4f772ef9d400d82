import type { ReactElement } from 'react';
import { formatCount, plural } from '../../../text/display.js';
import { folderName, percent } from '../../formats.js';
import { NO_TOPICS, TO_THE_CORE, TOPICS_MEANING, topicNeed } from '../../story.js';
import type { TopicView } from '../../views.js';
import { Reader } from '../dialogs/reader.js';
import { useKeys } from '../keyboard.js';
import type { Hint } from '../lines.js';
import { useShell } from '../shell.js';
import type { Column } from '../table.js';
import { type Line, muted, wrap } from '../text.js';
import { useList } from '../use-list.js';
import { ListPane, useListLayout } from './list-pane.js';

const HINTS: Hint[] = [
  ['↑↓', 'move'],
  ['enter', 'read'],
];

const COLUMNS: Column<TopicView>[] = [
  { title: 'Topic', fills: 16, cell: ({ path }) => folderName(path) },
  { title: 'Project', spare: 3, cell: ({ project }) => muted(project) },
  {
    title: 'Tokens',
    align: 'right',
    spare: 4,
    cell: ({ tokens }) => (tokens === undefined ? 'gone' : formatCount(tokens)),
  },
  { title: 'Pushed', align: 'right', spare: 1, cell: ({ pushed }) => formatCount(pushed) },
  { title: 'Opened', align: 'right', spare: 2, cell: ({ opened }) => formatCount(opened) },
  { title: 'Needed', align: 'right', cell: ({ share }) => (share === null ? '–' : percent(share)) },
  { title: 'Move to', cell: ({ belongsInCore }) => ({ text: belongsInCore ? 'core' : '', tone: 'cost' }) },
];

function details(topic: TopicView, width: number): Line[] {
  const { path, when, named, denied, belongsInCore } = topic;
  return [
    ...wrap(when ? `${path}: ${when}` : path, width, { bold: true }),
    ...(belongsInCore ? wrap(`It belongs in the core. ${TO_THE_CORE}`, width, { tone: 'cost' }) : []),
    ...wrap(`Needed: ${topicNeed(topic)}. Named ${plural(named, 'time')}, with ${plural(denied, 'denial')}.`, width),
    ...wrap(TOPICS_MEANING, width, { tone: 'muted' }),
  ];
}

export function TopicsView(): ReactElement {
  const { isActive, open } = useShell();
  const layout = useListLayout(HINTS);
  const list = useList({ rows: layout.rows, load: (panel, page) => panel.topics(page), idOf: ({ file }) => file });
  const topic = list.selected;
  useKeys(
    { ...list.keys, return: topic && (() => open(<Reader linesAt={(width) => details(topic, width)} />)) },
    isActive,
  );
  return <ListPane layout={layout} list={list} columns={COLUMNS} details={details} whenEmpty={NO_TOPICS} />;
}
