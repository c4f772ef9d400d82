import { type ReactElement, useState } from 'react';
import { formatCount, plural } from '../../../text/display.js';
import { dollars, percent } from '../../formats.js';
import { typedBudget } from '../../typed-budget.js';
import type { AgentView, Frame, Page } from '../../views.js';
import { agentNotes, budgetSet, HOOKS_MEANING, moneyAssumptions, NET_AND_SAVED, NO_AGENTS } from '../../wording.js';
import { changes } from '../api.js';
import { useLive } from '../live.js';
import { Empty, Fault, Net } from '../parts/basics.js';
import { Dialog } from '../parts/dialog.js';
import { PagedCard, usePage } from '../parts/pager.js';
import { type Column, Table } from '../parts/table.js';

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
        The most tokens that one recall may inject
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

const columnsFor = (title: string, nets: readonly number[]): Column<AgentView>[] => [
  {
    title,
    cell: (agent) => (
      <>
        <bdi>{agent.agentId}</bdi> {agent.disabled && <span className="badge loss">Muted</span>}
        <span className="aside below">{agentNotes(agent).join(', ')}</span>
      </>
    ),
  },
  { title: 'Net saving', cell: ({ netSavedTokens }) => <Net tokens={netSavedTokens} among={nets} /> },
  { title: 'Money', cell: ({ estimatedUsd }) => dollars(estimatedUsd) },
  { title: 'Runs', cell: ({ runs }) => formatCount(runs) },
  { title: 'Injected', cell: ({ injectedTokens }) => formatCount(injectedTokens) },
  {
    title: 'Saved',
    cell: ({ savedTokens, savingsRatio, baselineTokens }) =>
      baselineTokens === 0 ? '–' : `${formatCount(savedTokens)} (${percent(savingsRatio)})`,
  },
  { title: 'Limits', look: 'controls', cell: (agent) => <Limits agent={agent} /> },
];

export function AgentsView({ pricing }: Frame): ReactElement {
  const { data: page, error } = usePage<Page<AgentView>>('agents');
  if (!page) return <Fault message={error} />;

  const nets = page.items.map(({ netSavedTokens }) => netSavedTokens);
  const [agents = [], hooks = []] = ['agent', 'hook'].map((kind) => page.items.filter((each) => each.kind === kind));
  const keyOf = ({ agentId }: AgentView): string => agentId;
  return (
    <>
      <Fault message={error} />
      {page.total > 0 && <p className="aside footnote">{NET_AND_SAVED}</p>}
      <PagedCard page={page} heading={<h2>{plural(agents.length, 'agent')}</h2>}>
        {page.total === 0 && <Empty title="No agents yet">{NO_AGENTS}</Empty>}
        {agents.length > 0 && <Table columns={columnsFor('Agent', nets)} rows={agents} keyOf={keyOf} />}
      </PagedCard>
      {hooks.length > 0 && (
        <section className="card list" aria-label="Hooks">
          <header>
            <h2>{plural(hooks.length, 'hook')}</h2>
            <p className="aside">{HOOKS_MEANING}</p>
          </header>
          <Table columns={columnsFor('Hook', nets)} rows={hooks} keyOf={keyOf} />
        </section>
      )}
      {page.total > 0 && (
        <p className="aside footnote">Money is an estimate for the net saving. {moneyAssumptions(pricing)}</p>
      )}
    </>
  );
}
