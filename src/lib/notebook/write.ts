// Changing a notebook. Whatever leaves it is saved elsewhere first, so a crash can repeat lines but not lose them.
import fs from 'node:fs';
import path from 'node:path';
import { ThriftError } from '../base/errors.js';
import { readTextFile, writeAtomically } from '../disk/files.js';
import { withLock } from '../disk/lock.js';
import { NOTEBOOK_FILE } from '../memory/sources/notebook-folders.js';
import { refuseSecrets, requireText } from '../memory/store/checks.js';
import { MAX_MEMORY_CHARACTERS } from '../memory/store/record.js';
import { formatCount, plural, preview } from '../text/display.js';
import { type DecodedText, encodeText, normaliseNewlines, PLAIN_FORM } from '../text/encoding.js';
import { hasEntry, isBlank, joined, keepNewest, linesOf, longestUncut, removedLines, timestampOf } from './entries.js';
import { locateNotebook, type Notebook, type NotebookPlace } from './place.js';
import { addToSideFile, sideFiles } from './side-files.js';
import { countUnseen, noteUnseen } from './unseen.js';

/** What Claude Code loads. */
const LIMIT = { lines: 200, characters: 25_000 };
/** What an overflowing notebook is cut back to, so that the next few entries fit. */
const KEPT = { lines: 160, characters: 20_000 };
const MAX_CONTENT_CHARACTERS = 10 * LIMIT.characters;
const BACKUP_FILE = `${NOTEBOOK_FILE}.backup`;
const SECRET_OVERRIDE = '--allow-secret (allowSecret in a tool call)';

interface WriteOptions {
  agent?: string;
  allowSecret?: boolean;
}

export interface Saved {
  agent: string;
  path: string;
  lines: number;
  archivedLines: number;
  archivePath?: string;
}

export interface Written extends Saved {
  removedLines: number;
  removedPath?: string;
  backupPath?: string;
}

export interface Appended extends Saved {
  /** Absent for a duplicate, which is not added. */
  timestamp?: string;
  preview: string;
  duplicate: boolean;
  /** The entry is too long for the notebook, and went straight to the archive. */
  entryArchived: boolean;
}

/** Line ends count twice, because they may be saved as CRLF. */
function isWithin(room: typeof LIMIT, text: string): boolean {
  const lines = linesOf(text).length;
  return lines <= room.lines && text.length + lines < room.characters;
}

/** One lock serves all notebooks. It lies in Thrift's own folder, not in the user's repository. */
function withNotebook<Result>(
  place: NotebookPlace,
  agent: string | undefined,
  change: (notebook: Notebook, old: DecodedText | undefined) => Result,
): Result {
  return withLock(path.join(place.paths.home, 'notebooks'), () => {
    const notebook = locateNotebook(place, agent);
    return change(notebook, readTextFile(notebook.fileNamed(NOTEBOOK_FILE)));
  });
}

function summaryOf(notebook: Notebook, text: string): Saved {
  return {
    agent: notebook.agent,
    path: notebook.shownAs(NOTEBOOK_FILE),
    lines: linesOf(text).length,
    archivedLines: 0,
  };
}

function archive(notebook: Notebook, lines: readonly string[]): Pick<Saved, 'archivedLines' | 'archivePath'> {
  if (lines.every(isBlank)) return { archivedLines: 0 };
  return { archivedLines: lines.length, archivePath: addToSideFile(notebook, 'archive', lines.join('\n')) };
}

/** In the old file's form. Where text is only added, its bytes stay as they are, mixed line ends and all. */
function bytesFor(file: string, old: DecodedText | undefined, text: string): Buffer {
  if (!old?.text) return encodeText(text, old?.form ?? PLAIN_FORM);
  const ended = old.text.endsWith('\n') ? text : text.replace(/\n$/, '');
  if (old.form.encoding !== 'utf-8' || !ended.startsWith(old.text)) return encodeText(ended, old.form);
  return Buffer.concat([fs.readFileSync(file), encodeText(ended.slice(old.text.length), { ...old.form, bom: false })]);
}

function save(notebook: Notebook, old: DecodedText | undefined, text: string): Saved {
  const room = isWithin(LIMIT, text) ? LIMIT : KEPT;
  const { kept, older } = keepNewest(text, (trial) => isWithin(room, trial));
  const archived = archive(notebook, older);
  const file = notebook.fileNamed(NOTEBOOK_FILE);
  writeAtomically(file, bytesFor(file, old, kept), 'shared');
  return { ...summaryOf(notebook, kept), ...archived };
}

const cleanText = (text: string): string => normaliseNewlines(text.replace(/^\ufeff/, ''));

/** A notebook holds many memories, so the limit on one memory applies to each part that cannot be cut. */
function requireContent(content: string): string {
  if (isBlank(content)) return '';
  const text = cleanText(requireText(content, MAX_CONTENT_CHARACTERS));
  const longest = longestUncut(text);
  if (longest.length <= MAX_MEMORY_CHARACTERS) return text.endsWith('\n') ? text : `${text}\n`;
  const size = `${formatCount(longest.length)} characters; the limit is ${formatCount(MAX_MEMORY_CHARACTERS)}`;
  throw new ThriftError('text_too_long', `A line or code block has ${size}. Split it into separate facts.`);
}

function refuseUnseen(count: number): void {
  if (count === 0) return;
  throw new ThriftError(
    'unseen_lines',
    `Nothing was written: this would remove ${plural(count, 'line')} that the last read left out. Append instead, or read the whole notebook first. To replace it all the same, use --backup (backup: true in a tool call).`,
  );
}

export function writeNotebook(
  place: NotebookPlace,
  request: WriteOptions & { content: string; backup?: boolean },
): Written {
  const text = requireContent(request.content);
  if (!request.allowSecret) refuseSecrets(text, SECRET_OVERRIDE);

  return withNotebook(place, request.agent, (notebook, old) => {
    const removed = removedLines(old?.text ?? '', text);
    if (!request.backup) refuseUnseen(countUnseen(place, notebook, removed));
    const backupPath = request.backup && old ? notebook.shownAs(BACKUP_FILE) : undefined;
    if (backupPath) {
      writeAtomically(notebook.fileNamed(BACKUP_FILE), fs.readFileSync(notebook.fileNamed(NOTEBOOK_FILE)), 'shared');
    }
    const record = [`Removed ${timestampOf(place.now())}:`, ...removed].join('\n');
    const removedPath = removed.length > 0 ? addToSideFile(notebook, 'removed', record) : undefined;
    const saved = save(notebook, old, text);
    noteUnseen(place, notebook, []);
    return { ...saved, removedLines: removed.length, removedPath, backupPath };
  });
}

function isArchived(notebook: Notebook, entry: string): boolean {
  const holdsEntry = (name: string): boolean => hasEntry(readTextFile(notebook.fileNamed(name))?.text ?? '', entry);
  return sideFiles(notebook, 'archive').some(holdsEntry);
}

export function appendToNotebook(place: NotebookPlace, request: WriteOptions & { entry: string }): Appended {
  const entry = cleanText(requireText(request.entry)).trim();
  if (!request.allowSecret) refuseSecrets(entry, SECRET_OVERRIDE);

  return withNotebook(place, request.agent, (notebook, old) => {
    const before = old?.text ?? '';
    const timestamp = timestampOf(place.now());
    const stamped = `## [${timestamp}]\n${entry}`;
    const text = joined(before || `# Notebook of ${notebook.agent}\n`, stamped);
    // Making room for such an entry would empty the notebook and still cut the entry in two.
    const isTooLong =
      !isWithin(LIMIT, text) && !keepNewest(text, (trial) => isWithin(KEPT, trial)).kept.includes(stamped);

    const outcome = { preview: preview(entry), duplicate: false, entryArchived: false };
    if (hasEntry(before, entry) || (isTooLong && isArchived(notebook, entry))) {
      return { ...summaryOf(notebook, before), ...outcome, duplicate: true };
    }
    if (!isTooLong) return { ...save(notebook, old, text), ...outcome, timestamp };
    const archived = archive(notebook, linesOf(stamped));
    return { ...summaryOf(notebook, before), ...archived, ...outcome, timestamp, entryArchived: true };
  });
}
