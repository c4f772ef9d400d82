import type { ReactElement } from 'react';
import { plural } from '../../../text/display.js';
import { TOPIC_COLUMNS } from '../../columns.js';
import { emptyText } from '../../empty.js';
import { TOPICS_MEANING, topicNote } from '../../story.js';
import type { TopicView } from '../../views.js';
import { Reader } from '../dialogs/reader.js';
import { useKeys } from '../keyboard.js';
import type { Hint } from '../lines.js';
import { useShell } from '../shell.js';
import { type Line, wrap } from '../text.js';
import { useList } from '../use-list.js';
import { ListPane, useListLayout } from './list-pane.js';

const HINTS: Hint[] = [
  ['↑↓', 'move'],
  ['enter', 'read'],
];

function details(topic: TopicView, width: number): Line[] {
  const { path, named, denied, belongsInCore } = topic;
  return [
    ...wrap(path, width, { bold: true }),
    ...wrap(topicNote(topic) ?? '', width, { tone: belongsInCore ? 'cost' : undefined }),
    ...wrap(`It was named ${plural(named, 'time')}, and blocked ${plural(denied, 'command')}.`, width),
    ...wrap(TOPICS_MEANING, width, { tone: 'muted' }),
  ];
}

export function TopicsView(): ReactElement {
  const { narrowing, isActive, open } = useShell();
  const layout = useListLayout(HINTS);
  const list = useList({ rows: layout.rows, load: (panel, page) => panel.topics(page), idOf: ({ file }) => file });
  const topic = list.selected;
  useKeys(
    { ...list.keys, return: topic && (() => open(<Reader linesAt={(width) => details(topic, width)} />)) },
    isActive,
  );
  return (
    <ListPane
      layout={layout}
      list={list}
      columns={TOPIC_COLUMNS}
      details={details}
      whenEmpty={emptyText('topics', narrowing)}
    />
  );
}
