import { type ReactElement, useState } from 'react';
import { formatCount } from '../../../text/display.js';
import { AGENT_COLUMNS } from '../../columns.js';
import { typedBudget } from '../../typed-budget.js';
import type { AgentView } from '../../views.js';
import { AGENTS_MEANING, budgetSet } from '../../wording.js';
import { changes } from '../api.js';
import { useLive } from '../live.js';
import { Dialog } from '../parts/dialog.js';
import { ListCard } from '../parts/list-card.js';
import { Table } from '../parts/table.js';

function BudgetDialog({ agent, onClose }: { readonly agent: AgentView; readonly onClose: () => void }): ReactElement {
  const { attempt } = useLive();
  const [typed, setTyped] = useState(`${agent.budget ?? ''}`);
  const save = async (cancelled: AbortSignal): Promise<void> => {
    const budget = typedBudget(typed);
    await attempt(changes.setBudget(agent.agentId, budget), budgetSet(agent.agentId, budget), cancelled);
  };
  // A field of type `number` would drop the letters of "5k" without a word.
  return (
    <Dialog title={`Budget for ${agent.agentId}`} action="Save" onAction={save} onClose={onClose}>
      <label>
        The most tokens that one recall may send
        <input
          inputMode="numeric"
          placeholder="No cap"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
      </label>
      <p className="aside">It applies from the very next recall, in every project. Leave it empty for no cap.</p>
    </Dialog>
  );
}

function Limits({ agent }: { readonly agent: AgentView }): ReactElement {
  const { apply } = useLive();
  const [isAsking, setAsking] = useState(false);
  const { agentId, budget, disabled } = agent;
  const toggleMute = (): Promise<void> =>
    apply(changes.setMuted(agentId, !disabled), `${disabled ? 'Unmuted' : 'Muted'} ${agentId}.`);
  return (
    <>
      <button type="button" className={budget === null ? 'budget' : 'budget set'} onClick={() => setAsking(true)}>
        {budget === null ? 'Set budget' : `Budget ${formatCount(budget)}`}
      </button>
      <button type="button" onClick={toggleMute}>
        {disabled ? 'Unmute' : 'Mute'}
      </button>
      {isAsking && <BudgetDialog agent={agent} onClose={() => setAsking(false)} />}
    </>
  );
}

const CONTROLS = { title: 'Limits', of: (agent: AgentView) => <Limits agent={agent} /> };

export function AgentsView(): ReactElement {
  return (
    <ListCard<AgentView> list="agents" hint={AGENTS_MEANING}>
      {(rows) => <Table columns={AGENT_COLUMNS} rows={rows} keyOf={({ agentId }) => agentId} controls={CONTROLS} />}
    </ListCard>
  );
}
