import type { ReactElement } from 'react';
import { formatCount, plural } from '../../../text/display.js';
import { dollars, percent } from '../../formats.js';
import { typedBudget } from '../../typed-budget.js';
import type { AgentView } from '../../views.js';
import {
  AGAINST_EVERYTHING,
  agentNotes,
  budgetSet,
  HOOKS_MEANING,
  NET_AND_SAVED,
  NO_AGENTS,
  netBreakdown,
} from '../../wording.js';
import { Prompt } from '../dialogs/prompt.js';
import { Reader } from '../dialogs/reader.js';
import { useKeys } from '../keyboard.js';
import type { Hint } from '../lines.js';
import { useShell } from '../shell.js';
import type { Column } from '../table.js';
import { type Line, muted, netSpan, wrap } from '../text.js';
import { useList } from '../use-list.js';
import { ListPane, useListLayout } from './list-pane.js';

const HINTS: Hint[] = [
  ['↑↓', 'move'],
  ['b', 'budget'],
  ['m', 'mute or unmute'],
];

const COLUMNS: Column<AgentView>[] = [
  { title: 'Name', fills: 14, cell: ({ agentId }) => agentId },
  { title: 'Kind', cell: ({ kind }) => (kind === 'hook' ? muted(kind) : kind) },
  { title: 'Net', align: 'right', cell: ({ netSavedTokens }) => netSpan(netSavedTokens) },
  { title: 'Money', align: 'right', spare: 4, cell: ({ estimatedUsd }) => dollars(estimatedUsd) },
  { title: 'Runs', align: 'right', spare: 1, cell: ({ runs }) => formatCount(runs) },
  { title: 'Injected', align: 'right', spare: 2, cell: ({ injectedTokens }) => formatCount(injectedTokens) },
  { title: 'Saved', align: 'right', spare: 5, cell: ({ savedTokens }) => formatCount(savedTokens) },
  { title: 'Rate', align: 'right', spare: 3, cell: ({ savingsRatio }) => percent(savingsRatio) },
  {
    title: 'Budget',
    align: 'right',
    cell: ({ budget, disabled }) => {
      if (disabled) return { text: 'muted', tone: 'loss' };
      return budget === null ? muted('–') : { text: formatCount(budget), tone: 'cost' };
    },
  },
];

function details(agent: AgentView, width: number): Line[] {
  const { agentId, budget, disabled, memoryCount } = agent;
  const facts = [
    disabled && 'muted',
    budget === null ? 'no cap' : `capped at ${plural(budget, 'token')}`,
    memoryCount > 0 && plural(memoryCount, 'own memory', 'own memories'),
    ...agentNotes(agent),
  ];
  return [
    ...wrap(`${agentId}: ${facts.filter(Boolean).join(', ')}`, width, { bold: true }),
    ...wrap(`Net: ${netBreakdown(agent)}.`, width),
    ...wrap(
      `Saved: ${formatCount(agent.savedTokens)} of ${formatCount(agent.baselineTokens)}, ${AGAINST_EVERYTHING}.`,
      width,
    ),
    ...wrap(agent.kind === 'hook' ? `${HOOKS_MEANING} ${NET_AND_SAVED}` : NET_AND_SAVED, width, { tone: 'muted' }),
  ];
}

export function AgentsView(): ReactElement {
  const { panel, isActive, attempt, ask, open } = useShell();
  const layout = useListLayout(HINTS);
  const list = useList({
    rows: layout.rows,
    load: (model, page) => model.agentPage(page),
    idOf: ({ agentId }) => agentId,
  });
  const agent = list.selected;

  const askForBudget = ({ agentId, budget }: AgentView): void => {
    const setBudget = (typed: string): string => {
      const tokens = typedBudget(typed);
      panel.owner.setBudget(agentId, tokens);
      return budgetSet(agentId, tokens);
    };
    ask(
      <Prompt
        label="Budget (empty: no cap)"
        initial={`${budget ?? ''}`}
        onSubmit={(typed) => attempt(() => setBudget(typed))}
      />,
    );
  };
  const toggleMute = ({ agentId, disabled }: AgentView): string => {
    panel.owner.setMuted(agentId, !disabled);
    return `${disabled ? 'Unmuted' : 'Muted'} ${agentId}.`;
  };
  const agentKeys = agent && {
    b: () => askForBudget(agent),
    m: () => attempt(() => toggleMute(agent)),
    return: () => open(<Reader linesAt={(width) => details(agent, width)} />),
  };
  useKeys({ ...list.keys, ...agentKeys }, isActive);

  return <ListPane layout={layout} list={list} columns={COLUMNS} details={details} whenEmpty={NO_AGENTS} />;
}
