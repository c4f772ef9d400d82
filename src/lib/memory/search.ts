import { requireCount } from '../base/values.js';
import { recordsWithIds } from './index/record-reader.js';
import { withRecord } from './recall/formats.js';
import type { RecalledMemory } from './recall/merge.js';
import { type Recall, recall } from './recall/recall.js';
import type { RecallRequest } from './recall/request.js';
import type { Workspace } from './workspace.js';

export const DEFAULT_SEARCH_LIMIT = 10;

export type SearchRequest = Omit<RecallRequest, 'floor' | 'ignorePins'>;

export type FoundMemory = ReturnType<typeof withRecord>;

/** Recall for browsing: any match counts, pins earn nothing, and no saving is claimed. The controls still bind. */
export function search(workspace: Workspace, request: SearchRequest): Recall {
  const limit = requireCount('The limit', request.limit ?? DEFAULT_SEARCH_LIMIT, 1);
  return recall(workspace, { metering: 'cost-only', ...request, limit, floor: 'any', ignorePins: true });
}

export function withRecords(workspace: Workspace, memories: readonly RecalledMemory[]): FoundMemory[] {
  const ids = memories.map(({ id }) => id);
  const records = new Map(workspace.store.read((db) => recordsWithIds(db, ids)).map((record) => [record.id, record]));
  return memories.map((memory) => withRecord(memory, (id) => records.get(id)));
}
