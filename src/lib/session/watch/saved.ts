// What a session has saved so far. Saying it in the reminder spares the agent a search.
import { deadlineIn } from '../../base/deadline.js';
import { taggedIds } from '../../memory/index/browse.js';
import { memoryCollections } from '../../memory/index/collections.js';
import { readPieces } from '../../memory/index/piece-table.js';
import type { MemoryStore } from '../../memory/memory-store.js';
import { plural, preview } from '../../text/display.js';
import { countTokens } from '../../text/tokens.js';

const LIST_TOKENS = 200;
/** Enough to know a fact again. */
const FACT_CHARACTERS = 80;
const MAX_COUNTED = 500;
const INDEXING_MS = 400;

/** Newest first. Undefined if the store could not be read in time. */
export function savedUnder(store: MemoryStore, tag: string): string[] | undefined {
  return store.read(
    (db, isCurrent) => {
      const collections = memoryCollections(db).filter(({ owner }) => owner.scope !== 'agent');
      return isCurrent
        ? readPieces(db, taggedIds(db, collections, [tag], MAX_COUNTED)).map(({ text }) => text)
        : undefined;
    },
    { deadline: deadlineIn(INDEXING_MS) },
  );
}

/** The newest are listed: earlier ones were listed by an earlier reminder, or came back after a compaction. */
export function describeSaved(texts: readonly string[]): string {
  if (texts.length === 0) return 'Nothing is saved yet.';
  const lines: string[] = [];
  let tokens = 0;
  for (const text of texts) {
    const line = `- ${preview(text, FACT_CHARACTERS)}`;
    tokens += countTokens(line) + 1;
    if (tokens > LIST_TOKENS) break;
    lines.push(line);
  }
  const earlier = texts.length > lines.length ? [`- and ${plural(texts.length - lines.length, 'earlier fact')}`] : [];
  return ['Already saved:', ...lines, ...earlier].join('\n');
}
