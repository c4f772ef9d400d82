// The files that a shell line reads or writes, as far as its words tell. Codex reads in no other way.
import path from 'node:path';
import { patchedFiles } from '../../clients/hook-format.js';
import { realPath, statOrNothing } from '../../disk/files.js';
import { commandsIn, programOf } from '../../text/shell-line.js';

/** Programs that print or change what a file says, rather than its name or its history. */
const OPENER = /^(cat|head|tail|sed|awk|grep|rg|bat|nl|less|more|tee|perl|type|(get|set|add)-content)$/i;
/** Most lines have none of this, and need not be split. */
const MAY_NAME_PLACES = new RegExp(
  `[<>]| -(C|-dir|-cwd|-prefix)\\b|\\b(cd|pushd|${OPENER.source.slice(1, -1)})\\b`,
  'i',
);
const FOLDER_OPTION = /^-(C|-dir|-cwd|-prefix)$/;
const MAX_FILES = 50;

export interface ShellPlaces {
  /** Where its commands run. */
  folders: string[];
  /** Absolute. Some are only words that look like files, such as a pattern. */
  files: string[];
}

export function placesIn(line: string, cwd: string): ShellPlaces {
  const [entered, named, files] = [[cwd], [] as string[], new Set<string>()];
  for (const [program = '', ...words] of MAY_NAME_PLACES.test(line) ? commandsIn(line, true) : []) {
    const here = (word: string): string => path.resolve(entered.at(-1) ?? cwd, word);
    if (/^(cd|pushd)$/.test(program) && words[0]) entered.push(here(words[0]));
    const isOpener = OPENER.test(programOf(program));
    for (const [at, word] of words.entries()) {
      const previous = words[at - 1] ?? program;
      if (!isOpener && FOLDER_OPTION.test(previous)) named.push(here(word));
      else if (/^[^->]/.test(word) && (isOpener || previous === '>')) files.add(here(word));
    }
  }
  const patched = patchedFiles(line).map((file) => path.resolve(entered.at(-1) ?? cwd, file));
  return { folders: [...entered, ...named], files: [...[...files].slice(0, MAX_FILES), ...patched] };
}

/** Absolute, both as named and with links followed. A deleted file has no real path of its own. */
export function realFilesOf(given: readonly string[], cwd: string): string[] {
  const named = given.filter(Boolean).map((file) => path.resolve(cwd, file));
  const inRealFolders = named.map((file) => path.join(realPath(path.dirname(file)), path.basename(file)));
  return [...new Set([...inRealFolders, ...inRealFolders.map(realPath)])];
}

/** Once the line has run: the files that exist or that it patched, and patterns such as `db/*.sql`. */
export function filesTouchedBy(line: string, cwd: string): string[] {
  const patched = patchedFiles(line).map((file) => path.basename(file));
  const isPattern = (file: string): boolean =>
    /^\*\.\w+$/.test(path.basename(file)) && !!statOrNothing(path.dirname(file));
  return placesIn(line, cwd).files.filter(
    (file) => statOrNothing(file)?.isFile() || patched.includes(path.basename(file)) || isPattern(file),
  );
}
