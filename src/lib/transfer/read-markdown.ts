import path from 'node:path';
import { ThriftError } from '../base/errors.js';
import { isUsableId, parseJsonObject } from '../base/values.js';
import { lineField, splitFrontMatter } from '../clients/front-matter.js';
import { cutIntoPieces } from '../memory/sources/cut.js';
import { type Copy, EXPORT_VERSION, type ExportedFile, handWrittenText } from '../memory/sources/exported.js';
import type { CutPiece } from '../memory/sources/piece.js';
import type { LineRange } from '../text/markdown.js';
import type { Contents, Incoming } from './incoming.js';

/** A note of Claude Code's auto-memory is one fact with its reasons, so a short one stays whole. */
const WHOLE_NOTE_CHARACTERS = 1200;
const NOTE_TYPE = /^[ \t]*type:[ \t]*["']?(user|feedback|project|reference)\b/m;
const POINTER = /^[-*+] \[[^\]]*\]\(([^()]+)\).*$/;
const FORGOTTEN = /^<!-- thrift:forgotten (\[.*\]) -->\s*$/;
const MAX_CUES_CHARACTERS = 2000;

export interface MarkdownOptions {
  /** Whether a link in this file leads to a note that is imported too. */
  isImported?: (link: string) => boolean;
  allowSecret?: boolean;
}

const cuesOf = (...parts: string[]): string | undefined =>
  parts.join(' ').replace(/\s+/g, ' ').trim().slice(0, MAX_CUES_CHARACTERS) || undefined;

/** A stored memory is recalled alone, so it carries its heading, lead-in and fences with it. */
function standAlone({ heading, lead, text, tail }: CutPiece): string {
  const body = [lead?.text, text, tail].filter(Boolean).join('\n');
  const isOneLine = !body.includes('\n');
  const title = heading?.text.replace(/^\s*#+\s*|\n[ \t]*[=-]+[ \t]*$/g, '').replace(/(?: #+|[:：])$/, '');
  const shown = isOneLine ? body.trim().replace(/^[-*+]\s+/, '') : body;
  return (title ? `${title}:${isOneLine ? ' ' : '\n'}${shown}` : shown).trim();
}

/** A long key is cut into several pieces, of which only the first looks like a secret. */
function privateKeysIn(text: string): LineRange[] {
  const keys: LineRange[] = [];
  let from: number | undefined;
  for (const [at, line] of text.includes('PRIVATE KEY') ? text.split('\n').entries() : []) {
    if (/-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,8}-----\s*$/.test(line)) from = at + 1;
    else if (from && line.includes('-----END ')) {
      keys.push({ from, to: at + 1 });
      from = undefined;
    }
  }
  return keys;
}

function wholeNote(text: string): Incoming | undefined {
  const { frontMatter, body } = splitFrontMatter(text);
  const type = NOTE_TYPE.exec(frontMatter)?.[1];
  if (!type || body.trim() === '' || body.length > WHOLE_NOTE_CHARACTERS) return undefined;
  const cues = cuesOf(lineField(frontMatter, 'name'), lineField(frontMatter, 'description'));
  return { line: 1, text: body.trim(), tags: [`type:${type}`], cues };
}

export function readMarkdown(text: string, { isImported, allowSecret }: MarkdownOptions = {}): Contents {
  const note = wholeNote(text);
  const contents: Contents = { format: 'markdown', memories: note ? [note] : [], skipped: [] };
  const keys = allowSecret ? [] : privateKeysIn(text);
  for (const piece of note ? [] : cutIntoPieces(text)) {
    if (piece.isFiller || piece.text.trim() === '') continue;
    const { from: line, outline, cues, pinned } = piece;
    const link = POINTER.exec(piece.text)?.[1];
    if (link && isImported?.(path.posix.normalize(link))) contents.skipped.push({ reason: 'pointer', line });
    else if (keys.some(({ from, to }) => from <= piece.to && line <= to)) {
      contents.skipped.push({ reason: 'secret', line, detail: 'a private key' });
    } else contents.memories.push({ line, text: standAlone(piece), cues: cuesOf(cues, outline), pinned });
  }
  return contents;
}

export function requireKnownVersion({ version }: ExportedFile, file: string): void {
  if (version <= EXPORT_VERSION) return;
  throw new ThriftError('newer_format', `${file} was exported by a later Thrift (format ${version}). Update Thrift.`);
}

/** The ids on a line of an export that lists forgotten memories. */
export function forgottenIn(line: string): string[] | undefined {
  const list = FORGOTTEN.exec(line)?.[1];
  const ids = list && parseJsonObject(`{"ids":${list}}`)?.ids;
  return Array.isArray(ids) ? ids.filter(isUsableId) : undefined;
}

function incomingOf({ from, text, fields: { padding, sum, ...fields } }: Copy): Incoming {
  const [before = '', after = ''] = [padding].flat().filter((it) => typeof it === 'string' && it.trim() === '');
  return {
    line: from,
    text: `${before}${text}${after}`,
    fields,
    exportedSum: typeof sum === 'string' ? sum : undefined,
  };
}

export function readExport(exported: ExportedFile, options?: MarkdownOptions): Contents {
  const byHand = readMarkdown(handWrittenText(exported), options);
  const copies = exported.copies.map(incomingOf);
  const detail = 'its thrift:memory comment is damaged, so only the text is taken';
  const damaged = exported.damagedLines.map((line) => ({ reason: 'unreadable' as const, line, detail }));
  const rivals = exported.rivals.map(({ from, text }) => ({ line: from, text }));
  const present = new Set(exported.copies.map(({ fields }) => fields.id));
  return {
    format: 'export',
    memories: [...copies, ...rivals, ...byHand.memories],
    skipped: [...damaged, ...byHand.skipped],
    deletedIds: exported.otherLines.flatMap(({ text }) => forgottenIn(text) ?? []).filter((id) => !present.has(id)),
  };
}
