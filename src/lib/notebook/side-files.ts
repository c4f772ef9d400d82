// The files beside a notebook, which only grow: its archive, and the lines that writes removed.
import fs from 'node:fs';
import { readTextFile, statOrNothing, writeAtomically } from '../disk/files.js';
import { encodeText, PLAIN_FORM } from '../text/encoding.js';
import { joined } from './entries.js';
import type { Notebook } from './place.js';

/** Recall indexes a changed file whole, so a full one is left alone and the next is started. */
const FULL_BYTES = 256 * 1024;

const SERIES = {
  archive: { pattern: /^MEMORY\.archive(?:-(\d+))?\.md$/, extension: 'md' },
  // Not Markdown, so that recall does not bring back what an agent removed on purpose.
  removed: { pattern: /^MEMORY\.removed(?:-(\d+))?\.txt$/, extension: 'txt' },
};

type Series = keyof typeof SERIES;

const numberOf = (series: Series, name: string): number => Number(SERIES[series].pattern.exec(name)?.[1] ?? 1);

/** Their names, newest first. */
export function sideFiles(notebook: Notebook, series: Series): string[] {
  const names = statOrNothing(notebook.folder)?.isDirectory() ? fs.readdirSync(notebook.folder) : [];
  return names
    .filter((name) => SERIES[series].pattern.test(name))
    .sort((a, b) => numberOf(series, b) - numberOf(series, a));
}

function nameWithRoom(notebook: Notebook, series: Series): string {
  const [newest] = sideFiles(notebook, series);
  if (newest && (statOrNothing(notebook.fileNamed(newest))?.size ?? 0) < FULL_BYTES) return newest;
  return `MEMORY.${series}${newest ? `-${numberOf(series, newest) + 1}` : ''}.${SERIES[series].extension}`;
}

/** Returns the file's path as it is shown. */
export function addToSideFile(notebook: Notebook, series: Series, text: string): string {
  const name = nameWithRoom(notebook, series);
  const file = notebook.fileNamed(name);
  const old = readTextFile(file);
  const whole = joined(old?.text ?? '', text.replace(/^\n+/, '').trimEnd());
  writeAtomically(file, encodeText(whole, old?.form ?? PLAIN_FORM), 'shared');
  return notebook.shownAs(name);
}
