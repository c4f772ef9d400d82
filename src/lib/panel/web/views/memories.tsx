import { type ReactElement, useState } from 'react';
import { formatCount, plural } from '../../../text/display.js';
import type { MemoryFacets, MemoryList, MemoryView } from '../../views.js';
import { MEMORY_ORDERS, NO_MEMORIES, ORDER_NAMES } from '../../wording.js';
import { useView } from '../live.js';
import { Empty, Fault, PAGE_ITEMS, Pager } from '../parts/basics.js';
import { DeleteDialog, EditDialog } from './memory-dialogs.js';
import { MemoryRow } from './memory-row.js';

const NO_FILTERS = { search: '', scope: '', project: '', order: 'newest' };

type Filters = typeof NO_FILTERS;

interface ToolbarProps {
  readonly filters: Filters;
  readonly facets: MemoryFacets;
  readonly onChange: (filters: Filters) => void;
}

function Toolbar({ filters, facets: { scopes, projects }, onChange }: ToolbarProps): ReactElement {
  const bind = (name: keyof Filters): { value: string; onChange(event: { target: { value: string } }): void } => ({
    value: filters[name],
    onChange: ({ target }) => onChange({ ...filters, [name]: target.value }),
  });
  const hasNamesake = (name: string): boolean => projects.filter((project) => project.name === name).length > 1;
  return (
    <search className="toolbar">
      <input
        type="search"
        aria-label="Search memories"
        placeholder="Search text, tags and ids"
        maxLength={500}
        {...bind('search')}
      />
      <select aria-label="Scope" {...bind('scope')}>
        <option value="">All scopes</option>
        {Object.entries(scopes)
          .filter(([scope, count]) => count > 0 || scope === filters.scope)
          .map(([scope, count]) => (
            <option key={scope} value={scope}>
              {scope} ({formatCount(count)})
            </option>
          ))}
      </select>
      <select aria-label="Project" {...bind('project')}>
        <option value="">All projects</option>
        {projects.map(({ name, path, memoryCount }) => (
          <option key={path} value={path}>
            {hasNamesake(name) ? path : name} ({formatCount(memoryCount)})
          </option>
        ))}
      </select>
      <select aria-label="Order" {...bind('order')}>
        {MEMORY_ORDERS.map((order) => (
          <option key={order} value={order}>
            {ORDER_NAMES[order]}
          </option>
        ))}
      </select>
    </search>
  );
}

export function MemoriesView(): ReactElement {
  const [filters, setFilters] = useState(NO_FILTERS);
  const [offset, setOffset] = useState(0);
  const [edited, setEdited] = useState<MemoryView>();
  const [doomed, setDoomed] = useState<MemoryView>();
  const { data: list, error } = useView<MemoryList>('memories', { ...filters, offset, limit: PAGE_ITEMS });
  if (!list) return <Fault message={error} />;

  const filter = (next: Filters): void => {
    setFilters(next);
    setOffset(0);
  };
  const hasAny = Object.values(list.facets.scopes).some((count) => count > 0);
  const mostRecalls = Math.max(...list.items.map(({ recalls }) => recalls));
  return (
    <>
      <Fault message={error} />
      {hasAny && <Toolbar filters={filters} facets={list.facets} onChange={filter} />}
      <section className="card list">
        {!hasAny && <Empty title="No memories yet">{NO_MEMORIES}</Empty>}
        {hasAny && list.total === 0 && (
          <Empty title="No memory matches">
            <button type="button" onClick={() => filter(NO_FILTERS)}>
              Clear the search and filters
            </button>
          </Empty>
        )}
        {list.total > 0 && <h2 aria-live="polite">{plural(list.total, 'memory', 'memories')}</h2>}
        <ul className="memories">
          {list.items.map((memory) => (
            <MemoryRow
              key={memory.id}
              memory={memory}
              mostRecalls={mostRecalls}
              onEdit={() => setEdited(memory)}
              onDelete={() => setDoomed(memory)}
            />
          ))}
        </ul>
        <Pager page={list} onMove={setOffset} />
      </section>
      {edited && <EditDialog memory={edited} onClose={() => setEdited(undefined)} />}
      {doomed && <DeleteDialog memory={doomed} onClose={() => setDoomed(undefined)} />}
    </>
  );
}
