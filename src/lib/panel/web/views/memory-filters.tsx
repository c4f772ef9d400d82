import type { ReactElement } from 'react';
import { formatCount } from '../../../text/display.js';
import type { MemoryFacets } from '../../views.js';
import { MEMORY_ORDERS, ORDER_NAMES, STATE_NAMES } from '../../wording.js';
import { useAddress } from '../address.js';

export const NO_FILTERS = { search: '', scope: '', agent: '', state: '', order: '', project: '', period: '' };

interface ChoiceProps {
  readonly label: string;
  /** The first is the one that needs no setting. */
  readonly options: readonly (readonly [value: string, name: string])[];
}

function Choice({ label, options }: ChoiceProps): ReactElement {
  const { settings, change } = useAddress();
  const setting = label.toLowerCase();
  const chosen = settings[setting] ?? '';
  return (
    <select aria-label={label} value={chosen} onChange={({ target }) => change({ [setting]: target.value })}>
      {options.map(([value, name]) => (
        <option key={value} value={value}>
          {name}
        </option>
      ))}
      {!options.some(([value]) => value === chosen) && <option>{chosen}</option>}
    </select>
  );
}

export function MemoryFilters({ scopes, agents }: MemoryFacets): ReactElement {
  const { settings, change } = useAddress();
  const { search = '' } = settings;
  const usedScopes = Object.entries(scopes).filter(([, count]) => count > 0);
  return (
    <search className="toolbar">
      <input
        type="search"
        aria-label="Search memories"
        placeholder='Search words, "a phrase", #tag or an agent'
        maxLength={500}
        value={search}
        // A search is one step of the history, not one for each letter.
        onChange={({ target }) => change({ search: target.value }, { replaces: search !== '' })}
      />
      <Choice
        label="Scope"
        options={[
          ['', 'All scopes'],
          ...usedScopes.map(([scope, count]) => [scope, `${scope} (${formatCount(count)})`] as const),
        ]}
      />
      <Choice label="Agent" options={[['', 'All agents'], ...agents.map((agent) => [agent, agent] as const)]} />
      <Choice label="State" options={[['', 'Any state'], ...Object.entries(STATE_NAMES)]} />
      <Choice label="Order" options={MEMORY_ORDERS.map((order, at) => [at === 0 ? '' : order, ORDER_NAMES[order]])} />
    </search>
  );
}
