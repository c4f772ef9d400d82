// Finds the topic index in a core, also after a formatter or an editor has been at it. Hooks use this too.
import { findLiterals, withLinesEmptied } from '../text/literals.js';
import { isTopicName, SLIM_FOLDERS } from './record.js';

export interface IndexEntry {
  /** The topic's file name, such as `tides.md`. */
  file: string;
  /** What the line says after the name. */
  label: string;
  /** Positions in the lines given, from 0. A formatter may have wrapped it onto several. */
  positions: number[];
}

export interface TopicIndex {
  /** `.thrift` or `.thrift/local`. */
  slimFolder: string;
  formatVersion: 1 | 2;
  /** How many folders above the file that one is. In format version 1 it is at the root instead. */
  climbs: number;
  /** From its heading to its last entry, as positions from 0. */
  from: number;
  to: number;
  /** Its heading, instruction and entries. Whatever a person wrote among them is not included. */
  positions: Set<number>;
  entries: IndexEntry[];
}

export const INDEX_HEADING = '## More instructions';

const FOLDER = /(?<![\w/.])((?:\.\.\/)*)\.thrift\/(local\/)?topics\/?(?![\w/-])/;
/** An item or a table's row that starts with the file's name, or with a link to it under any words. */
const ENTRY =
  /^\s*(?:[-*+]\s|\d+[.)]\s|\|)\s*(?:\[[^\]]*\]\((?:\.{1,2}\/)*(?=\.thrift\/)|[`[*]*)(\.thrift\/(local\/)?topics\/)?([^\s:`\]/]+\.md)(?:\]\([^()]*\)|\))?[`*]*:?(.*)/;
const FIRST_VERSION_INSTRUCTION = 'Before you start a task, open the files';
/** Where the instruction ends, in either version, however a formatter has wrapped it. */
const INSTRUCTION_END = /(:|them\.|root\.)\s*$/;
/** An indented line goes on with its entry, unless it is an item or a sentence of its own. */
const WRAPPED = /^ {2,4}(?!\s|[-*+] |[A-Z].* .*[^.][.!]\s*$)./;
/** A formatter wraps at 80 columns unless it is told otherwise. */
const WRAP_COLUMNS = 80;
const TOOL_BLOCK_START = /^\s*<!--.*\b(begin|start)/i;
const TABLE_RULE = /^\s*\|[\s|:-]+$/;
const isHeading = (line: string): boolean => /^ {0,3}#{1,6}\s/.test(line);

/** The lines with those of code, and of comments that span several, left empty. */
function withoutCode(lines: readonly string[]): string[] {
  const { fences, comments } = findLiterals(lines);
  return withLinesEmptied(lines, [...fences, ...comments.map(({ from, to }) => ({ from: from + 1, to }))]);
}

function isWrapped(line: string, previous: string): boolean {
  const hadNoRoom = previous.length + (/^\s*\S+/.exec(line)?.[0].trim().length ?? 0) >= WRAP_COLUMNS;
  return WRAPPED.test(line) || (hadNoRoom && /^ {2,4}[A-Z]/.test(line) && /[\p{L},]$/u.test(previous));
}

/** A subheading directly above an entry, or a table's head: what a maintainer has arranged the index with. */
function isArrangement(lines: readonly string[], at: number): boolean {
  const [line = '', next = ''] = [lines[at], lines.slice(at + 1, at + 3).find((later) => later !== '')];
  return /^ {0,3}#{3,6}\s/.test(line) ? ENTRY.test(next) : TABLE_RULE.test(line) || TABLE_RULE.test(next);
}

function entriesBelow(lines: readonly string[], start: number, isFirstVersion: boolean): IndexEntry[] {
  const entries: IndexEntry[] = [];
  let open: IndexEntry | undefined;
  for (let at = start + 1; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const isOver = isHeading(line) ? !isArrangement(lines, at) : TOOL_BLOCK_START.test(line);
    if (isOver && !isFirstVersion) break;
    const [, folder, , name, label = ''] = ENTRY.exec(line) ?? [];
    const file = name?.replaceAll('\\_', '_');
    if (file !== undefined && isTopicName(file) && (folder !== undefined || !isFirstVersion)) {
      open = { file, label: label.replace(/^\s*\||\|\s*$/g, '').trim(), positions: [at] };
      entries.push(open);
    } else if (open && isWrapped(line, lines[at - 1] ?? '')) {
      open.label = `${open.label} ${line.trim()}`.trim();
      open.positions.push(at);
    } else open = undefined;
  }
  return entries;
}

function indexAt(lines: readonly string[], at: number): TopicIndex | undefined {
  const line = lines[at] ?? '';
  const named = ENTRY.test(line) ? null : FOLDER.exec(line);
  const isBare = line.trim() === INDEX_HEADING;
  if (!named && !isBare && !line.startsWith(FIRST_VERSION_INSTRUCTION)) return undefined;

  const isText = (other = ''): boolean => other.trim() !== '' && !isHeading(other) && !/^\s*[-*+<]/.test(other);
  let end = at;
  while (!isBare && isText(lines[end + 1])) end++;
  // What a person wrote above or below the instruction is theirs.
  const ending = lines.slice(at, end + 1).findLastIndex((other) => INSTRUCTION_END.test(other));
  const [first, last] = [at, at + Math.max(0, ending)];
  const above = lines.findLastIndex((other, position) => position < first && isHeading(other));
  const hasHeading = !isBare && lines[above]?.trim() === INDEX_HEADING;
  const entries = entriesBelow(lines, last, !named);
  // A sentence that only mentions the folder is no index.
  const isListed = entries[0]?.positions[0] === lines.findIndex((other, position) => position > end && other !== '');
  if (isBare ? entries.length === 0 : !hasHeading && !isListed) return undefined;

  const instruction = Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
  const listed = entries.flatMap((entry) => entry.positions);
  const between = Array.from({ length: (listed.at(-1) ?? last) - last }, (_, offset) => last + 1 + offset);
  const own = between.filter((one) => listed.includes(one) || (named && isArrangement(lines, one)));
  const positions = [...(hasHeading ? [above] : []), ...instruction, ...own];
  const isPrivate = named ? named[2] : ENTRY.exec(lines[entries[0]?.positions[0] ?? 0] ?? '')?.[2];
  return {
    slimFolder: isPrivate ? SLIM_FOLDERS.private : SLIM_FOLDERS.shared,
    formatVersion: named ? 2 : 1,
    climbs: (named?.[1]?.length ?? 0) / '../'.length,
    from: positions[0] ?? at,
    to: positions.at(-1) ?? at,
    positions: new Set(positions),
    entries,
  };
}

export function findIndex(coreLines: readonly string[]): TopicIndex | undefined {
  const lines = withoutCode(coreLines);
  let empty: TopicIndex | undefined;
  for (let at = lines.length - 1; at >= 0; at--) {
    const index = indexAt(lines, at);
    if (index?.entries.length) return index;
    empty ??= index;
  }
  return empty;
}
