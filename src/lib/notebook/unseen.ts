// Remembers which lines the last read left out, so that a write cannot remove them unawares. Disposable.
import fs from 'node:fs';
import path from 'node:path';
import { readTextFile, writeAtomically } from '../disk/files.js';
import { hashText } from '../text/fingerprint.js';
import type { Notebook, NotebookPlace } from './place.js';

const keyOf = (line: string): string => hashText(line.trimEnd());

function noteFile(place: NotebookPlace, notebook: Notebook): string {
  return path.join(place.paths.home, 'notebook-reads', hashText(notebook.folder));
}

export function noteUnseen(place: NotebookPlace, notebook: Notebook, lines: readonly string[]): void {
  const file = noteFile(place, notebook);
  if (lines.length > 0) writeAtomically(file, [...new Set(lines.map(keyOf))].join('\n'), 'private');
  else if (fs.existsSync(file)) fs.rmSync(file, { force: true });
}

export function countUnseen(place: NotebookPlace, notebook: Notebook, lines: readonly string[]): number {
  const unseen = new Set(readTextFile(noteFile(place, notebook))?.text.split('\n'));
  return lines.filter((line) => unseen.has(keyOf(line))).length;
}
