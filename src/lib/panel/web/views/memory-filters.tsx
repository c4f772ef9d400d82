import type { ReactElement } from 'react';
import { FILTERS, type Filter } from '../../memory-list.js';
import type { MemoryFacets } from '../../views.js';
import { useAddress } from '../address.js';

export const NO_FILTERS = { search: '', scope: '', agent: '', state: '', order: '', project: '', period: '' };

function Choice({ filter, facets }: { readonly filter: Filter; readonly facets: MemoryFacets }): ReactElement {
  const { settings, change } = useAddress();
  const { setting, label, usual } = filter;
  const options = [['', usual], ...filter.options(facets)];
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

export function MemoryFilters(facets: MemoryFacets): ReactElement {
  const { settings, change } = useAddress();
  const { search = '' } = settings;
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
      {FILTERS.map((filter) => (
        <Choice key={filter.setting} filter={filter} facets={facets} />
      ))}
    </search>
  );
}
