// Finds the files of an import, and gives each to the reader for its format.
import fs from 'node:fs';
import path from 'node:path';
import { errorMessage, fileError, ThriftError } from '../base/errors.js';
import { MAX_SOURCE_BYTES, readTextFile, realPath, statOrNothing } from '../disk/files.js';
import { leadsOut } from '../disk/guard.js';
import { portablePath } from '../disk/paths.js';
import { parseExported } from '../memory/sources/exported.js';
import type { Contents, Skip } from './incoming.js';
import { readJson } from './read-json.js';
import { type MarkdownOptions, readExport, readMarkdown, requireKnownVersion } from './read-markdown.js';

/** For logs and exports, which hold a whole store. */
export const MAX_STORE_BYTES = 256 * 1024 * 1024;

const MARKDOWN_FILE = /\.(md|mdc|markdown)$/i;
const JSON_FILE = /\.(jsonl?|ndjson)$/i;
const IGNORED_FOLDERS = ['.git', 'node_modules'];

export interface ReadFile extends Contents {
  file: string;
  /** Relative to the source. */
  name: string;
}

export type SkippedItem = Skip & { path: string };

export interface ReadSource {
  files: ReadFile[];
  /** Whole files and folders. */
  skipped: SkippedItem[];
}

export function readContents(file: string, options?: MarkdownOptions): Contents {
  const text = readTextFile(file, MAX_STORE_BYTES)?.text ?? '';
  const unknown = (fault: string): ThriftError =>
    new ThriftError(
      'unknown_format',
      `${file} ${fault}. Give Markdown, a Thrift log or export, or the file of the MCP memory server.`,
    );
  if (JSON_FILE.test(file) || /^\s*(?:\[\s*)?\{\s*"/.test(text)) {
    const contents = readJson(text);
    if (contents) return contents;
    if (!MARKDOWN_FILE.test(file)) throw unknown('is in no JSON format that Thrift knows');
  }
  const exported = parseExported(text);
  if (exported) {
    requireKnownVersion(exported, file);
    return readExport(exported, options);
  }
  if (text.includes('\0')) throw unknown('is not text');
  // Read again under the limit for Markdown, whose error names it.
  if (Buffer.byteLength(text) > MAX_SOURCE_BYTES) readTextFile(file);
  return readMarkdown(text, options);
}

function* filesBelow(source: string, folder: string, skipped: SkippedItem[]): Generator<string> {
  const skip = (file: string, reason: Skip['reason'], detail?: string): unknown =>
    skipped.push({ path: portablePath(source, file) || '.', reason, detail });
  let entries: fs.Dirent[] = [];
  try {
    entries = fs.readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch (error) {
    if (folder === source) throw fileError('read', folder, error);
    skip(folder, 'unreadable', fileError('read', folder, error).message);
  }
  for (const entry of entries.filter(({ name }) => !IGNORED_FOLDERS.includes(name))) {
    const file = path.join(folder, entry.name);
    const isFollowed = (): boolean => !leadsOut(source, file) && statOrNothing(file)?.isFile() === true;
    if (entry.isDirectory()) yield* filesBelow(source, file, skipped);
    else if (entry.isSymbolicLink() && !isFollowed()) skip(file, 'link');
    else if (MARKDOWN_FILE.test(entry.name)) yield file;
    else skip(file, 'not-markdown');
  }
}

/** A file that was named must be readable. In a folder, one that is not is reported and passed over. */
export function readSource(given: string, allowSecret: boolean | undefined): ReadSource {
  const source = realPath(given);
  const stats = statOrNothing(source);
  if (!stats) {
    throw new ThriftError('missing_source', `There is nothing at ${given}. Name a file or folder to import.`);
  }
  if (!stats.isDirectory()) {
    return {
      files: [{ ...readContents(source, { allowSecret }), file: source, name: path.basename(given) }],
      skipped: [],
    };
  }

  const read: ReadSource = { files: [], skipped: [] };
  const files = new Set(filesBelow(source, source, read.skipped));
  for (const file of files) {
    const name = portablePath(source, file);
    const isIndex = path.basename(file).toUpperCase() === 'MEMORY.MD';
    const isImported = (link: string): boolean => isIndex && files.has(path.join(path.dirname(file), link));
    try {
      read.files.push({ ...readContents(file, { isImported, allowSecret }), file, name });
    } catch (error) {
      if (!(error instanceof ThriftError)) throw error;
      read.skipped.push({ path: name, reason: 'unreadable', detail: errorMessage(error) });
    }
  }
  return read;
}
