import { type ReactElement, useState } from 'react';
import { formatCount } from '../../../text/display.js';
import { dollars, percent, signed } from '../../formats.js';
import type { AgentView, Page, Pricing } from '../../views.js';
import { AGAINST_EVERYTHING, agentNotes, budgetSet, moneyAssumptions, NO_AGENTS } from '../../wording.js';
import { changes } from '../api.js';
import { useLive, useView } from '../live.js';
import { Empty, Fault, Meter, PAGE_ITEMS, Pager, toneOf } from '../parts/basics.js';
import { Dialog } from '../parts/dialog.js';

const FIGURES: readonly [title: string, cell: (agent: AgentView) => string][] = [
  ['Money', ({ estimatedUsd }) => dollars(estimatedUsd)],
  ['Runs', ({ runs }) => formatCount(runs)],
  ['Baseline', ({ baselineTokens }) => formatCount(baselineTokens)],
  ['Injected', ({ injectedTokens }) => formatCount(injectedTokens)],
  ['Saved', ({ savedTokens }) => formatCount(savedTokens)],
  ['Rate', ({ savingsRatio }) => percent(savingsRatio)],
];

function BudgetDialog({ agent, onClose }: { readonly agent: AgentView; readonly onClose: () => void }): ReactElement {
  const { apply } = useLive();
  const [typed, setTyped] = useState(`${agent.budget ?? ''}`);
  const budget = typed === '' ? null : Number(typed);
  const done = budgetSet(agent.agentId, budget);
  return (
    <Dialog
      title={`Budget for ${agent.agentId}`}
      action="Save"
      onAction={() => apply(changes.setBudget(agent.agentId, budget), done)}
      onClose={onClose}
    >
      <label>
        The most tokens that one recall may inject
        <input
          type="number"
          min={0}
          step={1}
          placeholder="No cap"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </label>
      <p className="aside">It applies from the very next recall. Leave it empty for no cap.</p>
    </Dialog>
  );
}

interface RowProps {
  readonly agent: AgentView;
  readonly largestNet: number;
  readonly onBudget: () => void;
}

function AgentRow({ agent, largestNet, onBudget }: RowProps): ReactElement {
  const { apply } = useLive();
  const { agentId, netSavedTokens, budget, disabled } = agent;
  const toggleMute = (): Promise<void> =>
    apply(changes.setMuted(agentId, !disabled), `${disabled ? 'Unmuted' : 'Muted'} ${agentId}.`);
  return (
    <tr>
      <th scope="row">
        <bdi>{agentId}</bdi> {disabled && <span className="badge loss">Muted</span>}
        <span className="aside below">{agentNotes(agent).join(', ')}</span>
      </th>
      <td className="number" data-title="Net saving">
        <strong className={toneOf(netSavedTokens)}>{signed(netSavedTokens)}</strong>
        <Meter share={Math.abs(netSavedTokens) / largestNet} tone={toneOf(netSavedTokens)} />
      </td>
      {FIGURES.map(([title, cell]) => (
        <td className="number" data-title={title} key={title}>
          {cell(agent)}
        </td>
      ))}
      <td className="limits">
        <button type="button" className={budget === null ? 'budget' : 'budget set'} onClick={onBudget}>
          {budget === null ? 'Set budget' : `Budget ${formatCount(budget)}`}
        </button>
        <button type="button" onClick={toggleMute}>
          {disabled ? 'Unmute' : 'Mute'}
        </button>
      </td>
    </tr>
  );
}

export function AgentsView({ pricing }: { readonly pricing: Pricing }): ReactElement {
  const [offset, setOffset] = useState(0);
  const [budgeted, setBudgeted] = useState<AgentView>();
  const { data: page, error } = useView<Page<AgentView>>('agents', { offset, limit: PAGE_ITEMS });
  if (!page) return <Fault message={error} />;

  const largestNet = Math.max(...page.items.map(({ netSavedTokens }) => Math.abs(netSavedTokens)));
  return (
    <>
      <Fault message={error} />
      <section className="card list">
        {page.total === 0 ? (
          <Empty title="No agents yet">{NO_AGENTS}</Empty>
        ) : (
          <table className="agents">
            <thead>
              <tr>
                <th scope="col">Agent</th>
                {['Net saving', ...FIGURES.map(([title]) => title), 'Limits'].map((title) => (
                  <th scope="col" className="number" key={title}>
                    {title}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {page.items.map((agent) => (
                <AgentRow
                  key={agent.agentId}
                  agent={agent}
                  largestNet={largestNet}
                  onBudget={() => setBudgeted(agent)}
                />
              ))}
            </tbody>
          </table>
        )}
        <Pager page={page} onMove={setOffset} />
      </section>
      {page.total > 0 && (
        <p className="aside footnote">
          Baseline, saved and rate are {AGAINST_EVERYTHING}. Money is an estimate for the net saving.{' '}
          {moneyAssumptions(pricing)}
        </p>
      )}
      {budgeted && <BudgetDialog agent={budgeted} onClose={() => setBudgeted(undefined)} />}
    </>
  );
}
