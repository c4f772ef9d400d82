import type { ReactElement } from 'react';
import { plural } from '../../../text/display.js';
import { AGENT_COLUMNS, BUDGET_COLUMN } from '../../columns.js';
import { emptyText } from '../../empty.js';
import { typedBudget } from '../../typed-budget.js';
import type { AgentView } from '../../views.js';
import { AGENTS_MEANING, agentNotes, budgetSet, netBreakdown } from '../../wording.js';
import { Prompt } from '../dialogs/prompt.js';
import { Reader } from '../dialogs/reader.js';
import { useKeys } from '../keyboard.js';
import type { Hint } from '../lines.js';
import { useShell } from '../shell.js';
import { type Line, wrap } from '../text.js';
import { useList } from '../use-list.js';
import { ListPane, useListLayout } from './list-pane.js';

const HINTS: Hint[] = [
  ['↑↓', 'move'],
  ['b', 'budget'],
  ['m', 'mute or unmute'],
];

const COLUMNS = [...AGENT_COLUMNS, BUDGET_COLUMN];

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
    ...wrap(`${netBreakdown(agent)}.`, width),
    ...wrap(AGENTS_MEANING, width, { tone: 'muted' }),
  ];
}

export function AgentsView(): ReactElement {
  const { panel, narrowing, isActive, attempt, ask, open } = useShell();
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

  return (
    <ListPane
      layout={layout}
      list={list}
      columns={COLUMNS}
      details={details}
      whenEmpty={emptyText('agents', narrowing)}
    />
  );
}
