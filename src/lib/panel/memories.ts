import type { MeterSummary } from '../accounting/meter/summary/meter-summary.js';
import { recallCounts } from '../accounting/meter/summary/queries.js';
import { sum } from '../base/values.js';
import type { Sqlite } from '../disk/sqlite.js';
import { type Collection, memoryCollections } from '../memory/index/collections.js';
import { type Listing, newestIds, oldestIds, unambiguousId } from '../memory/index/listing.js';
import { recordsWithIds } from '../memory/index/record-reader.js';
import { requireScope } from '../memory/store/checks.js';
import { isScope, SCOPES } from '../memory/store/record.js';
import { preview } from '../text/display.js';
import { hashText } from '../text/fingerprint.js';
import { fileOfPiece } from '../text/piece-id.js';
import { collectionsOfProject, groupByProject } from './projects.js';
import type { InjectedMemory, MemoryFacets, MemoryQuery, MemoryView, Page } from './views.js';

const PREVIEW_CHARACTERS = 160;

const scopeOf = ({ owner }: Collection): keyof MemoryFacets['scopes'] =>
  isScope(owner.scope) ? owner.scope : 'unknown';

export function memoryFacets(db: Sqlite): MemoryFacets {
  const collections = memoryCollections(db);
  const counts = [...SCOPES, 'unknown'].map((scope) => [
    scope,
    sum(collections, (collection) => (scopeOf(collection) === scope ? collection.records : 0)),
  ]);
  return {
    scopes: Object.fromEntries(counts) as MemoryFacets['scopes'],
    projects: groupByProject(collections).map(({ name, path, memoryCount }) => ({ name, path, memoryCount })),
  };
}

function listingFor(db: Sqlite, { scope, project, agentId, search }: MemoryQuery): Listing {
  if (scope !== undefined && scope !== 'unknown') requireScope(scope);
  const collections =
    project === undefined ? memoryCollections(db) : collectionsOfProject(memoryCollections(db), project);
  return {
    collections: collections.filter((collection) => scope === undefined || scopeOf(collection) === scope),
    agentId,
    search,
  };
}

function idsFor(db: Sqlite, meter: MeterSummary, query: MemoryQuery): { ids: string[]; total: number } {
  const { order = 'newest', offset, limit } = query;
  const listing = listingFor(db, query);
  if (order === 'newest') return newestIds(db, listing, offset, limit);
  const counts = meter.read((sums) => recallCounts(sums));
  const direction = order === 'least-recalled' ? 1 : -1;
  const ranked = oldestIds(db, listing)
    .map((id) => ({ id, rank: direction * (counts.get(id)?.recalls ?? 0) }))
    .sort((a, b) => a.rank - b.rank);
  return { ids: ranked.slice(offset, offset + limit).map(({ id }) => id), total: ranked.length };
}

export function memoryPage(db: Sqlite, meter: MeterSummary, query: MemoryQuery): Page<MemoryView> {
  const { ids, total } = idsFor(db, meter, query);
  const records = new Map(recordsWithIds(db, ids).map((record) => [record.id, record]));
  const counts = meter.read((sums) => recallCounts(sums, ids));
  const items = ids
    .flatMap((id) => records.get(id) ?? [])
    .map((record) => ({
      ...record,
      tags: record.tags ?? [],
      textHash: hashText(record.text),
      shortId: unambiguousId(db, record.id),
      ...(counts.get(record.id) ?? { recalls: 0, lastRecalledAt: null }),
    }));
  return { items, offset: query.offset, total };
}

/** What the ids on some receipts stand for. */
export function describeInjected(db: Sqlite, ids: readonly string[]): (id: string) => InjectedMemory {
  const stored = new Map<string, InjectedMemory>();
  for (const { id, text } of recordsWithIds(db, [...new Set(ids)])) {
    stored.set(id, { id: unambiguousId(db, id), origin: 'store', preview: preview(text, PREVIEW_CHARACTERS) });
  }
  return (id) => stored.get(id) ?? { id, origin: fileOfPiece(id) ? 'file' : 'deleted' };
}
