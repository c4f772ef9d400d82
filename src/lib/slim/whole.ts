// A slimmed file in one piece again, and the plan that it stands in.

import path from 'node:path';
import { grouped } from '../base/values.js';
import { valueAt } from '../clients/settings.js';
import { type DecodedText, decodeText, encodeText } from '../text/encoding.js';
import { type AnyRecord, isFirstVersion, type SlimRecord } from '../topics/record.js';
import type { TopicWords } from '../topics/topic-file.js';
import { countEditedLines, fingerprintOf, unpackFingerprints } from './fingerprints.js';
import { assemble, type WholeLine } from './layout/assemble.js';
import { madeExact } from './layout/exact.js';
import { keyOf } from './layout/place.js';
import type { ExistingSlim } from './planner.js';
import { rangesOf } from './plans/plan.js';
import { decodeAsRecorded, type FileState } from './state.js';
import { restoreFirstVersion } from './version-1/restore.js';

export interface Whole extends DecodedText {
  bytes: Buffer;
  /** Empty if the file is not slimmed. `isNew` marks a line of the core that was written since. */
  lines: (WholeLine & { isNew?: boolean })[];
  /** By the topic's path. */
  planned: ReadonlyMap<string, TopicWords>;
  /** Lines added, changed or removed since the file was planned. */
  editedLines: number;
}

export const topicName = (file: string): string => path.posix.basename(file, '.md');

/** Without the oddities that a record may hold. Saved as the core is now, since git may have changed its line ends. */
export function encodeWhole(lines: readonly WholeLine[], { form }: DecodedText, ending = '\n'): Buffer {
  return encodeText(lines.map(({ text }) => text).join('\n') + ending, form);
}

export const isOfFirstVersion = ({ record, index }: FileState): boolean =>
  index ? index.formatVersion === 1 : !!record && isFirstVersion(record);

const asCurrent = (record: AnyRecord | undefined): SlimRecord | undefined =>
  record && !isFirstVersion(record) ? record : undefined;

/** A record puts stray bytes back, which must not change how the rest is read. It keeps them through another slim. */
function asUtf8(bytes: Buffer): DecodedText {
  const { text, form } = decodeText(bytes, 'utf-8');
  return { text, form: { ...form, isDamaged: false } };
}

/** @param keepsNotes whether text that a person put under the index's heading counts as the file's. */
export function wholeOf(state: FileState, { keepsNotes = true } = {}): Whole {
  const { source, core, topics } = state;
  if (!state.isSlimmed) return { ...core, bytes: state.bytes, lines: [], planned: new Map(), editedLines: 0 };
  const isUtf8 = core.form.encoding === 'utf-8';
  if (isOfFirstVersion(state)) {
    const restored = restoreFirstVersion(state);
    const wasUtf8 = valueAt(state.record, 'origins', 'form', 'encoding') === 'utf-8';
    const decoded = wasUtf8 && isUtf8 ? asUtf8(restored.bytes) : decodeText(restored.bytes);
    return { ...decoded, ...restored, planned: new Map() };
  }

  const record = asCurrent(state.record);
  const { lines, planned } = assemble({ source, core: core.text, topics }, { keepsNotes });
  const bytes = madeExact(encodeWhole(lines, core, record?.ending), record?.exact);
  const { text, form } = isUtf8 ? asUtf8(bytes) : decodeAsRecorded(bytes, record?.encoding);
  const known = record && new Set(unpackFingerprints(record.fingerprints));
  return {
    text,
    form,
    bytes,
    lines: lines.map((line) => ({ ...line, isNew: known && !known.has(fingerprintOf(line.text)) })),
    planned,
    editedLines: record ? countEditedLines(record.fingerprints, text) : 0,
  };
}

/** By a topic's name: its words in the index, where a person has changed them. */
function editedLabels({ index, record }: FileState, { lines }: Whole): Map<string, string> {
  const recorded = record && isFirstVersion(record) ? record.topics : [];
  const written = new Map([
    ...recorded.map(({ path: file, headings }) => [topicName(file), keyOf(String(headings))] as const),
    ...lines.flatMap(({ topic, place }) => (topic && place?.label ? [[topicName(topic), place.label] as const] : [])),
  ]);
  const labels = (index?.entries ?? []).map(({ file, label }) => [topicName(file), label] as const);
  return new Map(labels.filter(([name, label]) => written.has(name) && written.get(name) !== keyOf(label)));
}

/** For when the index is written afresh, or goes. */
export function notesOnDroppedLabels(state: FileState, whole: Whole): string[] {
  return [...editedLabels(state, whole)].map(
    ([name, label]) =>
      `This line of the index was edited by hand, and is removed with the index: "${name}.md: ${label}".`,
  );
}

export function existingSlimOf(state: FileState, whole: Whole): ExistingSlim {
  const { lines, planned } = whole;
  // An index of version 1 is written anew, so what was edited in it must be carried over.
  const whens = isOfFirstVersion(state) ? editedLabels(state, whole) : undefined;
  const byTopic = grouped(lines.entries(), ([, { topic }]) => topic);
  const topics = [...byTopic].flatMap(([file, own]) => (file === undefined ? [] : { file, own }));
  const keepsIndex = state.index && !isOfFirstVersion(state);
  return {
    plan: topics.map(({ file, own }) => ({
      when: whens?.get(topicName(file)),
      ...planned.get(file),
      name: topicName(file),
      ranges: rangesOf(own.map(([at]) => at + 1)),
    })),
    isNew: ({ heading }) => !!heading && !!lines[heading.from - 1]?.isNew,
    index: keepsIndex && state.index ? { coreLines: state.core.text.split('\n'), index: state.index } : undefined,
    labelKeys: new Map(
      topics.map(({ file, own }) => [topicName(file), own.map(([, { place }]) => place?.label).findLast(Boolean)]),
    ),
  };
}
