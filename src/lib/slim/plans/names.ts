// The names of topics' files.
import path from 'node:path';
import { instructionNames } from '../../clients/registry.js';
import { isTopicName } from '../../topics/record.js';

const MAX_NAME_CHARACTERS = 80;
const MAX_SLUG_CHARACTERS = 24;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;
const FILLER = /^([a-z]|an|and|d[aeo]|for|in|of|on|or|over|per|the|to|vs|with)$/;

/** Safe as a file's name on every system, once `.md` is added. */
export function isPlainName(name: string): boolean {
  return (
    name.length <= MAX_NAME_CHARACTERS &&
    isTopicName(`${name}.md`) &&
    !/\.\.|\.$/.test(name) &&
    !WINDOWS_DEVICE.test(name)
  );
}

/** A topic with such a name would be loaded as instructions when the agent reads beside it. */
function isLoadedName(name: string): boolean {
  const names = instructionNames('entryFiles').map((file) => path.posix.basename(file).toLowerCase());
  return ['agent.md', 'memory.md', ...names].includes(`${name.toLowerCase()}.md`);
}

/** The words of a title as a name has them: in lower case, and without accents or filler. */
export function slugWords(title: string): string[] {
  const folded = title
    .normalize('NFKD')
    .replace(/(?<=[a-z])\p{M}+/giu, '')
    .normalize('NFC')
    .toLowerCase();
  const words = folded.match(/\p{L}[\p{L}\p{M}\p{N}]*(?:-[\p{L}\p{M}\p{N}]+)*/gu) ?? [];
  return words.filter((word) => isTopicName(`${word}.md`) && !FILLER.test(word));
}

export function slugOf(title: string): string {
  const [first = 'notes', ...rest] = slugWords(title.replace(/(?<=\S)\s*\([^()]*\)/g, ''));
  let slug = [...first].slice(0, MAX_SLUG_CHARACTERS).join('').replace(/-$/, '');
  for (const word of rest) {
    if (slug.length + word.length >= MAX_SLUG_CHARACTERS) break;
    slug += `-${word}`;
  }
  return slug;
}

/** Compared in lower case, as Windows and macOS do. */
export const nameSet = (names: readonly string[]): Set<string> => new Set(names.map((name) => name.toLowerCase()));

/** Adds the name that it returns to `taken`. */
export function uniqueName(wanted: string, taken: Set<string>): string {
  const stem = isLoadedName(wanted) || WINDOWS_DEVICE.test(wanted) ? `${wanted}-notes` : wanted;
  let name = stem;
  for (let copy = 2; taken.has(name.toLowerCase()); copy++) name = `${stem}-${copy}`;
  taken.add(name.toLowerCase());
  return name;
}
