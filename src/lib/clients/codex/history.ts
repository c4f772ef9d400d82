import path from 'node:path';
import type { History, Site } from '../client.js';
import type { Search, TranscriptFile } from '../contents-format.js';
import { configFolder } from './config.js';
import { contents } from './contents.js';

/** Codex compresses a transcript after a week, and unpacks it to resume. */
const ENDING = /\.jsonl(\.zst)?$/;

/** They are filed by date, so only a transcript's first record tells its project. */
function find(site: Site, _folders: readonly string[], { root = configFolder(site) }: Search = {}): TranscriptFile[] {
  const files = new Set(
    ['sessions', 'archived_sessions'].flatMap((name) => site.disk.filesBelow(path.join(root, name), ENDING)),
  );
  return [...files]
    .filter((file) => !(file.endsWith('.zst') && files.has(file.replace(ENDING, '.jsonl'))))
    .map((file) => ({ path: file, sessionId: path.basename(file).replace(ENDING, '') }));
}

export const history: History = { configFolder, find, contents };
