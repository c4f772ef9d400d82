import { type Match, type MeteredPiece, matchedWords } from '../../accounting/meter/grounds.js';
import type { ReadRow } from '../../accounting/meter/read-rows.js';
import type { NumberedRow } from '../../accounting/meter/summary/queries.js';
import { unambiguousId } from '../../memory/index/listing.js';
import { recordsWithIds } from '../../memory/index/record-reader.js';
import type { MemoryStore } from '../../memory/memory-store.js';
import { type MemoryRecord, shortId } from '../../memory/store/record.js';
import { preview } from '../../text/display.js';
import { fileOfPiece } from '../../text/piece-id.js';
import { type KnownProject, projectAt } from '../projects.js';
import type { InjectedMemory, PieceView, ReceiptDetails, ReceiptView } from '../views.js';
import { whyPiece, whyTopic } from './reasons.js';
import { type Found, isUnchanged, linesText, storedText, topicFileText, versionsOf } from './texts.js';

const PREVIEW_CHARACTERS = 160;

function recordsOf(store: MemoryStore, ids: readonly string[]): Map<string, MemoryRecord & { shortId: string }> {
  return store.read(
    (db) =>
      new Map(
        recordsWithIds(db, [...new Set(ids)]).map((each) => [
          each.id,
          { ...each, shortId: unambiguousId(db, each.id) },
        ]),
      ),
  );
}

export function receiptViews(
  store: MemoryStore,
  rows: readonly NumberedRow[],
  projects: readonly KnownProject[],
): ReceiptView[] {
  const records = recordsOf(
    store,
    rows.flatMap((row) => row.memoryIds ?? []),
  );
  const injected = (id: string, row: ReadRow): InjectedMemory => {
    const record = records.get(id);
    if (!record) return { id, origin: fileOfPiece(id) ? 'file' : 'deleted' };
    const start = isUnchanged(record, row) ? preview(record.text, PREVIEW_CHARACTERS) : undefined;
    return { id: record.shortId, origin: 'store', preview: start };
  };
  // thrift-memory 0.0.7 names every surface but MCP.
  return rows.map((row) => ({
    ...row,
    via: row.via ?? 'mcp',
    projectName: projectAt(projects, row.project?.path)?.name,
    memories: (row.memoryIds ?? []).map((id) => injected(id, row)),
  }));
}

/** With the memories that the row names but does not explain: all of an older row's, and the end of a long list. */
function piecesOf({ pieces = [], memoryIds = [] }: ReadRow): MeteredPiece[] {
  const nameOf = (id: string): string => fileOfPiece(id) ?? id;
  const explained = new Set(pieces.map(({ id, outcome }) => outcome === 'chosen' && nameOf(id)));
  const rest = memoryIds
    .filter((id) => !explained.has(nameOf(id)))
    .map((id) => ({ id, outcome: 'chosen', reason: '' }));
  // The pieces of one long memory have one id.
  const all = [...pieces, ...rest];
  return all.filter((piece, at) => all.findIndex(({ id }) => id === piece.id) === at);
}

export function sentAndLeftOut(
  store: MemoryStore,
  row: ReadRow,
  projects: readonly KnownProject[],
): Pick<ReceiptDetails, 'sent' | 'leftOut'> {
  const pieces = piecesOf(row);
  const roots = projectAt(projects, row.project?.path)?.folders ?? [];
  const records = recordsOf(
    store,
    pieces.map(({ id }) => id),
  );
  const changed = [...records.values()].flatMap((record) => (isUnchanged(record, row) ? [] : record.id));
  const versions = versionsOf(store.path, changed);

  const lists: Record<'sent' | 'leftOut', PieceView[]> = { sent: [], leftOut: [] };
  const add = (isSent: boolean, name: string, match: Match, found: Found, why: (words: string[]) => string): void => {
    const { text, since, matchedIn = '' } = found;
    lists[isSent ? 'sent' : 'leftOut'].push({ name, text, since, why: why(matchedWords(matchedIn, match)) });
  };
  for (const topic of row.topics ?? []) {
    const found = topicFileText(topic, roots);
    const shown = topic.arrives === 'whole' ? found : { matchedIn: found.matchedIn };
    add(topic.arrives !== 'no', topic.path, topic, shown, (words) => whyTopic(topic, words));
  }
  for (const piece of pieces) {
    const [isFile, record] = [!!fileOfPiece(piece.id), records.get(piece.id)];
    const found = isFile ? linesText(piece.id, piece, roots) : storedText(record, versions, row);
    const name = isFile ? piece.id : (record?.shortId ?? shortId(piece.id));
    add(piece.outcome === 'chosen', name, piece, found, (words) => whyPiece(piece, words));
  }
  return lists;
}
