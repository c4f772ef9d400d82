import path from 'node:path';
import { formatCount } from '../../text/display.js';
import type { Cut, LoadedFile, Site } from '../client.js';
import { isEmptyWhenSent, sentTextOf } from './text.js';

export const AUTO_MEMORY_NOTE = 'auto-memory';

const MAX_LINES = 200;
const MAX_CHARACTERS = 25_000;

/** The part of an auto-memory index or an agent's notebook that Claude Code loads, and the part it drops. */
export function cutMemory(text: string): { kept: string; cut?: Cut } {
  const lines = text.split('\n', MAX_LINES).join('\n');
  if (lines.length <= MAX_CHARACTERS && lines.length === text.length) return { kept: text };
  const isLong = lines.length > MAX_CHARACTERS;
  const lineEnd = isLong ? lines.lastIndexOf('\n', MAX_CHARACTERS) : lines.length;
  const end = lineEnd > 0 ? lineEnd : MAX_CHARACTERS;
  const limit = isLong ? `${formatCount(MAX_CHARACTERS)} characters` : `${MAX_LINES} lines`;
  return { kept: text.slice(0, end), cut: { text: text.slice(end).replace(/^\n/, ''), limit } };
}

/** Only MEMORY.md is sent, with every line quoted. The notes beside it and its `@` imports are not. */
export function autoMemory(site: Site, folder: string): LoadedFile[] {
  const source = site.disk.read(path.join(folder, 'MEMORY.md'));
  if (!source || isEmptyWhenSent(source.text)) return [];
  const index: LoadedFile = {
    source,
    load: 'start',
    note: AUTO_MEMORY_NOTE,
    sentText: () => cutMemory(sentTextOf(source.text)).kept.replace(/^/gm, '> '),
    get cut(): Cut | undefined {
      return cutMemory(sentTextOf(source.text)).cut;
    },
  };
  return [index];
}
