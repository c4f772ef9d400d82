// Whose words an exported item holds. An export replaces and removes only those that a store wrote.
import { changedAt, isAsExported, sumOf } from '../memory/sources/exported.js';
import { type MemoryRecord, shortId } from '../memory/store/record.js';
import { preview } from '../text/display.js';
import type { ExportedMemory } from './export-formats.js';
import type { HistoryLookup } from './logged-versions.js';

const QUOTED_CHARACTERS = 80;

/** JSONL and older exports have no sums, so there the log alone decides. */
export function isEditedByHand(there: ExportedMemory, historyOf: HistoryLookup): boolean {
  if (isAsExported(there)) return false;
  const { versions } = historyOf(there.fields.id);
  const sum = sumOf(there.text);
  if (versions.some((version) => version.sum === sum)) return false;
  return versions.length > 0 || there.fields.sum !== undefined;
}

/** Whether the stored text is still the one from which the edit started. */
export function isBaseOfEdit(record: MemoryRecord, { fields }: ExportedMemory, historyOf: HistoryLookup): boolean {
  const sum = sumOf(record.text);
  const isThatVersion = (version: { sum: string; changedAt: number }): boolean =>
    version.sum === sum && version.changedAt === changedAt(fields);
  return fields.sum === sum || historyOf(record.id).versions.some(isThatVersion);
}

const OUTCOMES = {
  kept: 'was edited in the file, and the edit stays. Import the file to store it too',
  rival: 'has two versions, and both stay. Delete the one that is wrong. The other is now an item of its own',
  orphaned: 'is withdrawn from the file, but someone had edited it there. Their words stay as an item of their own',
};

export function describeEdit(outcome: keyof typeof OUTCOMES, { text, fields }: ExportedMemory): string {
  return `${shortId(fields.id)} ${OUTCOMES[outcome]}: ${JSON.stringify(preview(text, QUOTED_CHARACTERS))}`;
}
