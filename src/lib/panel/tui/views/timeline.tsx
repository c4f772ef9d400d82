import { type ReactElement, useState } from 'react';
import { conversationFacts } from '../../bill/wording.js';
import { CONVERSATION_COLUMNS, stepColumns } from '../../columns.js';
import { emptyText } from '../../empty.js';
import { NO_STEPS, stepText } from '../../story.js';
import type { ConversationView, Step } from '../../views.js';
import { Reader } from '../dialogs/reader.js';
import { useKeys } from '../keyboard.js';
import type { Hint } from '../lines.js';
import { useRead, useShell } from '../shell.js';
import { type Line, muted, wrap } from '../text.js';
import { useList } from '../use-list.js';
import { courseLines } from './course.js';
import { Explanation } from './explanation.js';
import { ListPane, useListLayout } from './list-pane.js';

const LIST_HINTS: Hint[] = [
  ['↑↓', 'move'],
  ['enter', 'its timeline'],
];
const STEP_HINTS: Hint[] = [
  ['↑↓', 'move'],
  ['enter', 'details'],
  ['esc', 'all conversations'],
];

const CHART_ROWS = { least: 7, most: 14 };

const about = (conversation: ConversationView, width: number): Line[] => wrap(conversationFacts(conversation), width);

const details = (step: Step, width: number): Line[] =>
  wrap([stepText(step), step.mark?.broughtBack].filter(Boolean).join('\n\n'), width);

function Steps({
  conversation,
  onBack,
}: {
  readonly conversation: ConversationView;
  readonly onBack: () => void;
}): ReactElement {
  const { isActive, open, width, height } = useShell();
  const { id } = conversation;
  const { course, noCourse = '' } = useRead((panel) => panel.history.timeline(id, { offset: 0, limit: 0 })).data ?? {};
  const chartRows = Math.min(CHART_ROWS.most, Math.floor(height * 0.45));
  const chart = course ? courseLines(course, width, chartRows) : [[muted(noCourse)]];
  const top = [[{ text: conversationFacts(conversation), bold: true }], ...(chartRows < CHART_ROWS.least ? [] : chart)];
  const layout = useListLayout(STEP_HINTS, top.length);
  const list = useList({
    rows: layout.rows,
    load: (panel, page) => panel.history.timeline(id, page),
    idOf: ({ number }) => number,
  });
  const step = list.selected;
  const explain = (chosen: Step): void =>
    open(
      chosen.mark ? (
        <Reader linesAt={(room) => details(chosen, room)} />
      ) : (
        <Explanation number={chosen.number} conversation={id} />
      ),
    );
  useKeys(
    {
      ...list.keys,
      escape: onBack,
      return: step && (() => explain(step)),
    },
    isActive,
  );
  return (
    <ListPane
      layout={layout}
      list={list}
      columns={stepColumns(list.page?.items ?? [])}
      top={top}
      details={details}
      whenEmpty={course ? NO_STEPS : ''}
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
