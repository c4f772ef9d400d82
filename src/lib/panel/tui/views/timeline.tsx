import { type ReactElement, useState } from 'react';
import { plural } from '../../../text/display.js';
import { CONVERSATION_COLUMNS, STEP_COLUMNS } from '../../columns.js';
import { emptyText } from '../../empty.js';
import { localTime } from '../../formats.js';
import { stepText } from '../../story.js';
import type { ConversationView } from '../../views.js';
import { useKeys } from '../keyboard.js';
import type { Hint } from '../lines.js';
import { useShell } from '../shell.js';
import { type Line, wrap } from '../text.js';
import { useList } from '../use-list.js';
import { Explanation } from './explanation.js';
import { ListPane, useListLayout } from './list-pane.js';

const LIST_HINTS: Hint[] = [
  ['↑↓', 'move'],
  ['enter', 'its timeline'],
];
const STEP_HINTS: Hint[] = [
  ['↑↓', 'move'],
  ['enter', 'why'],
  ['esc', 'all conversations'],
];

const about = ({ id, firstAt, runs }: ConversationView, width: number): Line[] =>
  wrap(`${id}\nBegan ${localTime(firstAt)}, with ${plural(runs, 'receipt')}.`, width);

function Steps({
  conversation,
  onBack,
}: {
  readonly conversation: ConversationView;
  readonly onBack: () => void;
}): ReactElement {
  const { isActive, open } = useShell();
  const { id, project, client, firstAt } = conversation;
  const layout = useListLayout(STEP_HINTS, 1);
  const list = useList({
    rows: layout.rows,
    load: (panel, page) => panel.history.timeline(id, page),
    idOf: ({ number }) => number,
  });
  const step = list.selected;
  useKeys(
    {
      ...list.keys,
      escape: onBack,
      return: step && (() => open(<Explanation number={step.number} conversation={id} />)),
    },
    isActive,
  );
  return (
    <ListPane
      layout={layout}
      list={list}
      columns={STEP_COLUMNS}
      top={[[{ text: [project, client, localTime(firstAt).slice(0, 10), id].filter(Boolean).join(' · '), bold: true }]]}
      details={(each, width) => wrap(stepText(each), width)}
      whenEmpty=""
    />
  );
}

export function TimelineView(): ReactElement {
  const { narrowing, isActive } = useShell();
  const [opened, setOpened] = useState<ConversationView>();
  const layout = useListLayout(LIST_HINTS);
  const list = useList({
    rows: layout.rows,
    load: (panel, page) => panel.history.conversations(page),
    idOf: ({ id }) => id,
  });
  useKeys({ ...list.keys, return: () => setOpened(list.selected) }, isActive && !opened);
  if (opened) return <Steps conversation={opened} onBack={() => setOpened(undefined)} />;
  return (
    <ListPane
      layout={layout}
      list={list}
      columns={CONVERSATION_COLUMNS}
      details={about}
      whenEmpty={emptyText('conversations', narrowing)}
    />
  );
}
