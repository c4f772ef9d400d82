// Undoes a slim of format version 1, whose topics say nothing of their places.
import path from 'node:path';
import type { DecodedText } from '../../text/encoding.js';
import { damagedRecord, isFirstVersion, recordPath } from '../../topics/record.js';
import { changeLinks, escapePath, rebase } from '../layout/links.js';
import { decodeAsRecorded, type FileState } from '../state.js';
import { encodeRestored, isOrigins, type Origins, type RestoredLine, recordedLines } from './origins.js';
import { readLines, type TracedLine, trace } from './trace.js';

interface Pieces {
  source: string;
  core: DecodedText;
  /** The recorded topics in their order, then any others. One that was deleted on purpose has no text. */
  topics: readonly { path: string; text: string }[];
  /** Without it, the topics go at the end. */
  origins?: Origins;
}

interface Restored {
  bytes: Buffer;
  /** Each with its topic's path, and whether it was written since. */
  lines: (RestoredLine & { topic?: string; isNew?: boolean })[];
  editedLines: number;
}

/** A line of the whole file, with every copy that the core and the topics have of it. */
interface Slot {
  /** An original line's number. New lines lie between those, and keep their order. */
  position: number;
  line: TracedLine;
  copies: TracedLine[];
}

const JUST_AFTER = 0.25;

/** One slot for each original line that is left. An edited copy takes the place of those that are not. */
function originalSlots(files: readonly TracedLine[][]): Slot[] {
  const copiesOf = new Map<number, TracedLine[]>();
  for (const line of files.flat()) {
    if (line.origin !== undefined && !copiesOf.get(line.origin)?.push(line)) copiesOf.set(line.origin, [line]);
  }
  const slots = [...copiesOf].flatMap(([position, copies]) => {
    const edits = copies.filter(({ isChanged }) => isChanged);
    const versions = edits.filter((edit, at) => edits.findIndex(({ text }) => text === edit.text) === at);
    return (versions.length > 0 ? versions : copies.slice(0, 1)).map((line) => ({ position, line, copies }));
  });
  return slots.sort((one, other) => one.position - other.position);
}

/**
 * New lines follow the line above them. A new section waits for the end of the section that it follows, lest it
 * take over that section's other lines. What was added below the index goes at the end.
 */
function newSlots(lines: readonly TracedLine[], headings: readonly Slot[], end: number): Slot[] {
  const slots: Slot[] = [];
  let position: number | undefined = lines[0]?.topic === undefined ? 0 : undefined;
  let next = 0;
  for (const [at, line] of lines.entries()) {
    if (line.origin !== undefined) {
      position = line.origin + JUST_AFTER;
      continue;
    }
    while (next < lines.length && (next < at || lines[next]?.origin === undefined)) next++;
    const limit = lines[next]?.origin ?? end;
    const from: number = position ?? limit;
    if (position === undefined || (line.followsIndex && limit === end)) {
      position = limit - JUST_AFTER;
    } else if (line.level > 0 && position > 0) {
      const peer = headings.find((slot) => slot.position > from && slot.line.level <= line.level);
      position = Math.min(peer?.position ?? end, limit) - JUST_AFTER;
    }
    slots.push({ position, line, copies: [line] });
  }
  return slots;
}

/** For lines that were written or edited in a topic or the core: their links, as the whole file must spell them. */
function linkRestorer({ source, topics, origins }: Pieces): (line: TracedLine) => string {
  const spellings = new Map<string, string>();
  for (const original of Object.values(origins?.originals ?? {})) {
    changeLinks(original, (link) => {
      if (link !== '') spellings.set(rebase(link, source, source), link);
      return link;
    });
  }
  const ownFiles = new Set([source, ...topics.map((topic) => topic.path)].map(escapePath));
  return ({ text, topic, isCode }) => {
    const restore = (link: string, fragment: string): string => {
      const target = path.posix.join(path.posix.dirname(escapePath(topic ?? source)), link);
      if (fragment !== '' && ownFiles.has(target) && (topic !== undefined || target !== escapePath(source)))
        return fragment;
      // A link that does not climb out of the topics' folder was written as if the topic were in the file.
      if (topic === undefined || !link.startsWith('../')) return link + fragment;
      const rebased = rebase(link, topic, source);
      return (spellings.get(rebased) ?? rebased) + fragment;
    };
    return isCode ? text : changeLinks(text, restore);
  };
}

/** The blank lines that stood above an original line, or above the end of the file. */
function blanksBefore(line: number, recorded: ReadonlySet<number>, origins: Origins | undefined): RestoredLine[] {
  const blanks: RestoredLine[] = [];
  for (let origin = line - 1; origin > 0 && !recorded.has(origin); origin--) {
    blanks.push({ text: origins?.originals[origin] ?? '', origin });
  }
  return blanks.reverse();
}

/** Lines that are neighbours in a file are spaced as they are there. Others are spaced as they were. */
function spacingOf(slot: Slot, previous: Slot | undefined, original: RestoredLine[] | undefined): RestoredLine[] {
  const neighbours = slot.copies.filter(({ above }) => above && previous?.copies.includes(above));
  const asOriginal = original?.map(({ text }) => `${text}\n`).join('');
  const respaced = neighbours.find(({ blanksAbove }) => blanksAbove.map((text) => `${text}\n`).join('') !== asOriginal);
  if (original && !respaced) return original;
  const { blanksAbove, level, topic, above } = respaced ?? slot.line;
  const needsRoom = previous && !respaced && blanksAbove.length === 0 && (level > 0 || (topic !== undefined && !above));
  return (needsRoom ? [''] : blanksAbove).map((text) => ({ text }));
}

function piecesOf({ source, bytes, core, topics, record, place }: FileState): Pieces {
  if (!record || !isFirstVersion(record)) return { source, core, topics };
  if (!isOrigins(record.origins, record.topics.length)) throw damagedRecord(recordPath(place.slimFolder));
  const paths = new Set([...record.topics, ...topics].map((topic) => topic.path));
  const inOrder = [...paths].map((file) => topics.find((topic) => topic.path === file) ?? { path: file, text: '' });
  // That release read every 8-bit encoding as Windows-1252, and wrote its topics from that reading.
  const asItRead = record.origins.form.encoding === 'windows-1252' ? decodeAsRecorded(bytes, 'windows-1252') : core;
  return { source, core: asItRead, topics: inOrder, origins: record.origins };
}

/** Unedited, the core and its topics give the original byte for byte. */
export function restoreFirstVersion(state: FileState): Restored {
  const pieces = piecesOf(state);
  const { core, topics, origins } = pieces;
  const files = [readLines(core.text), ...topics.map((topic) => readLines(topic.text, topic.path))];
  const parts = (origins?.parts ?? []).map(recordedLines);
  const recorded = new Set<number>();
  const repeated = new Set<number>();
  for (const { origin } of parts.flat()) (recorded.has(origin) ? repeated : recorded).add(origin);
  for (const [at, lines] of files.entries()) trace(lines, parts[at] ?? [], repeated);

  const end = (origins?.lineCount ?? 0) + 1;
  const originals = originalSlots(files);
  const headings = originals.filter(({ line }) => line.level > 0);
  const added = files.flatMap((lines) => newSlots(lines, headings, end));
  const slots = [...originals, ...added].sort((one, other) => one.position - other.position);

  const restoreLinks = linkRestorer(pieces);
  const lines: Restored['lines'] = [];
  for (const [at, slot] of slots.entries()) {
    const { origin, isChanged, topic, text } = slot.line;
    const original = origin === undefined ? undefined : blanksBefore(origin, recorded, origins);
    for (const blank of spacingOf(slot, slots[at - 1], original)) lines.push(blank);
    const line = isChanged
      ? { text: restoreLinks(slot.line) }
      : { text: origins?.originals[origin ?? 0] ?? text, origin };
    lines.push({ ...line, topic, isNew: origins && origin === undefined });
  }
  const tail = blanksBefore(end, recorded, origins);
  const isOpenEnded = tail.length === 0 && slots.at(-1)?.line.origin === undefined;

  const removed = recorded.size - new Set(originals.map(({ position }) => position)).size;
  const editedLines = removed + slots.filter(({ line }) => line.isChanged).length;
  return {
    bytes: encodeRestored(lines.concat(isOpenEnded ? [{ text: '' }] : tail), core, origins),
    lines,
    editedLines,
  };
}
