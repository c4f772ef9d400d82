// The files that a shell line reads or writes, as far as its words tell. Codex reads in no other way.
import path from 'node:path';
import { programOf, splitLine } from './shell-line.js';

/** Programs that print or change what a file says, rather than its name or its history. */
const OPENER = /^(cat|head|tail|sed|awk|grep|rg|bat|nl|less|more|tee|perl|type|(get|set|add)-content)$/i;
/** Most lines have none of this, and need not be split. */
const MAY_NAME_PLACES = new RegExp(`[<>]|\\b(cd|pushd|${OPENER.source.slice(1, -1)})\\b`, 'i');
const MAX_FILES = 50;

export interface ShellPlaces {
  /** Where its commands run. */
  folders: string[];
  /** Absolute. Some are only words that look like files, such as a pattern. */
  files: string[];
}

export function placesIn(line: string, cwd: string): ShellPlaces {
  const [folders, files] = [[cwd], new Set<string>()];
  for (const [program = '', ...words] of MAY_NAME_PLACES.test(line) ? splitLine(line, true) : []) {
    const here = (word: string): string => path.resolve(folders.at(-1) ?? cwd, word);
    if (/^(cd|pushd)$/.test(program) && words[0]) folders.push(here(words[0]));
    const isOpener = OPENER.test(programOf(program));
    for (const [at, word] of words.entries()) {
      if (/^[^->]/.test(word) && (isOpener || (words[at - 1] ?? program) === '>')) files.add(here(word));
    }
  }
  return { folders, files: [...files].slice(0, MAX_FILES) };
}
