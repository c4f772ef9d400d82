import type { MeterSummary } from '../accounting/meter/summary/meter-summary.js';
import { recallCounts, recalledSince } from '../accounting/meter/summary/queries.js';
import { sum } from '../base/values.js';
import { LIST } from '../disk/sql-lists.js';
import type { Sqlite, SqlValue } from '../disk/sqlite.js';
import { type Collection, memoryCollections } from '../memory/index/collections.js';
import { type Listing, newestIds, oldestIds, unambiguousId } from '../memory/index/listing.js';
import { recordsWithIds, selectRecords } from '../memory/index/record-reader.js';
import { requireScope } from '../memory/store/checks.js';
import { isScope, SCOPES } from '../memory/store/record.js';
import { hashText } from '../text/fingerprint.js';
import { type Chosen, knownProjects } from './projects.js';
import type { MemoryFacets, MemoryQuery, MemoryState, MemoryView, Page } from './views.js';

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
    projects: knownProjects(collections).map(({ name, ref, memoryCount }) => ({ name, path: ref.path, memoryCount })),
    agents: collections.flatMap(({ owner, records }) => (records > 0 && owner.agentId) || []).sort(),
  };
}

/** All that hold memories, or those of the chosen projects. */
export function collectionsOf(db: Sqlite, chosen: Chosen | undefined): Collection[] {
  return chosen ? chosen.projects.flatMap(({ collections }) => collections) : memoryCollections(db);
}

function conditionFor(state: MemoryState, now: number): [sql: string, value: SqlValue] {
  const expiry = "json ->> 'expiresAt'";
  const conditions: Record<MemoryState, [string, SqlValue]> = {
    active: [`NOT disabled AND coalesce(${expiry} > ?, true)`, now],
    pinned: ['pinned = ?', 1],
    disabled: ['disabled = ?', 1],
    expiring: [`${expiry} > ?`, now],
    expired: [`${expiry} <= ?`, now],
  };
  return conditions[state];
}

function listingFor(db: Sqlite, meter: MeterSummary, query: MemoryQuery, chosen: Chosen | undefined): Listing {
  const { scope, agentId, search, state, since } = query;
  if (scope !== undefined && scope !== 'unknown') requireScope(scope);
  const conditions = state ? [conditionFor(state, Date.now())] : [];
  if (since) {
    const recalled = meter.read((sums) => recalledSince(sums, since));
    conditions.push([`(updatedAt >= ${Math.ceil(since)} OR id IN ${LIST})`, JSON.stringify(recalled)]);
  }
  const collections = collectionsOf(db, chosen).filter((each) => scope === undefined || scopeOf(each) === scope);
  return { collections, agentId, search, conditions };
}

function idsFor(
  db: Sqlite,
  meter: MeterSummary,
  query: MemoryQuery,
  listing: Listing,
): { ids: string[]; total: number } {
  const { order = 'newest', offset, limit } = query;
  if (order === 'newest') return newestIds(db, listing, offset, limit);
  const counts = meter.read((sums) => recallCounts(sums));
  const direction = order === 'least-recalled' ? 1 : -1;
  const ranked = oldestIds(db, listing)
    .map((id) => ({ id, rank: direction * (counts.get(id)?.recalls ?? 0) }))
    .sort((a, b) => a.rank - b.rank);
  return { ids: ranked.slice(offset, offset + limit).map(({ id }) => id), total: ranked.length };
}

export function memoryViews(db: Sqlite, meter: MeterSummary, ids: readonly string[]): MemoryView[] {
  const records = new Map(recordsWithIds(db, ids).map((record) => [record.id, record]));
  const counts = meter.read((sums) => recallCounts(sums, ids));
  return ids
    .flatMap((id) => records.get(id) ?? [])
    .map((record) => ({
      ...record,
      tags: record.tags ?? [],
      textHash: hashText(record.text),
      shortId: unambiguousId(db, record.id),
      ...(counts.get(record.id) ?? { recalls: 0, lastRecalledAt: null }),
    }));
}

/** A replacement has a new id, and an edit that was under way must follow it there. */
function latestOfLine(db: Sqlite, lineId: string): string[] {
  const own = recordsWithIds(db, [lineId]);
  return (own.length > 0 ? own : selectRecords(db, `WHERE json ->> 'firstId' = ? LIMIT 1`, lineId)).map(({ id }) => id);
}

export function memoryPage(
  db: Sqlite,
  meter: MeterSummary,
  query: MemoryQuery,
  chosen: Chosen | undefined,
): Page<MemoryView> {
  const { offset, lineIds } = query;
  const ids = lineIds?.flatMap((lineId) => latestOfLine(db, lineId)) ?? query.ids;
  const matches = idsFor(db, meter, query, listingFor(db, meter, query, chosen));
  const items = memoryViews(db, meter, ids ?? matches.ids);
  // Held rows may no longer match.
  return { items, offset, total: Math.max(matches.total, ids ? offset + items.length : 0) };
}
