import { type ReactElement, useState } from 'react';
import { formatCount, plural } from '../../../text/display.js';
import { ago } from '../../formats.js';
import { EVENT_TONES, NO_CONVERSATIONS, stepText, utcTime } from '../../story.js';
import type { ConversationView, Step } from '../../views.js';
import { UNATTRIBUTED } from '../../wording.js';
import { useKeys } from '../keyboard.js';
import type { Hint } from '../lines.js';
import { useShell } from '../shell.js';
import type { Column } from '../table.js';
import { type Line, muted, netSpan, wrap } from '../text.js';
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

const conversationColumns = (now: number): Column<ConversationView>[] => [
  { title: 'Active', cell: ({ lastAt }) => muted(ago(lastAt, now)) },
  { title: 'Project', fills: 10, cell: ({ project = UNATTRIBUTED }) => project },
  { title: 'Client', spare: 1, cell: ({ client = '–' }) => client },
  { title: 'Conversation', spare: 3, cell: ({ id }) => muted(id.slice(0, 12)) },
  { title: 'Receipts', align: 'right', spare: 2, cell: ({ runs }) => formatCount(runs) },
  { title: 'Net', align: 'right', cell: ({ netSavedTokens }) => netSpan(netSavedTokens) },
];

const STEP_COLUMNS: Column<Step>[] = [
  { title: 'UTC', spare: 2, cell: ({ at }) => muted(utcTime(at).slice(11)) },
  {
    title: 'What happened',
    fills: 20,
    cell: (step) => ({
      text: `${step.subAgent ? '↳ ' : ''}${stepText(step)}`,
      tone: step.events[0] && EVENT_TONES[step.events[0].event],
    }),
  },
  { title: 'Change', align: 'right', spare: 1, cell: ({ netTokens }) => netSpan(netTokens) },
  { title: 'Running', align: 'right', cell: ({ runningNetTokens }) => netSpan(runningNetTokens) },
];

const about = ({ id, firstAt, runs }: ConversationView, width: number): Line[] =>
  wrap(`${id}\nBegan ${utcTime(firstAt)} UTC, with ${plural(runs, 'receipt')}.`, width);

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
      top={[[{ text: [project, client, utcTime(firstAt).slice(0, 10), id].filter(Boolean).join(' · '), bold: true }]]}
      details={(each, width) => wrap(`${each.subAgent ? `Sub-agent ${each.subAgent}: ` : ''}${stepText(each)}`, width)}
      whenEmpty={NO_CONVERSATIONS}
    />
  );
}

export function TimelineView(): ReactElement {
  const { now, isActive } = useShell();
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
      columns={conversationColumns(now)}
      details={about}
      whenEmpty={NO_CONVERSATIONS}
    />
  );
}
