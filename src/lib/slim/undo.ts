import path from 'node:path';
import type { Place } from '../clients/client.js';
import { instructionNames } from '../clients/registry.js';
import { realPath, statOrNothing } from '../disk/files.js';
import { portablePath } from '../disk/paths.js';
import { isSourcePath, recordPath, SLIM_FOLDERS } from '../topics/record.js';
import { removeFirstCases } from './first-cases.js';
import { changeCopies, planCopies } from './native/renew.js';
import type { Project } from './project.js';
import { readState } from './state.js';
import { findTarget, loadedFiles, projectAround } from './target.js';
import { isOfFirstVersion, notesOnDroppedLabels, wholeOf } from './whole.js';
import { exclusively, makeWhole } from './write.js';

export interface UndoReport {
  files: { file: string; topics: number; editedLines: number }[];
  notes: string[];
}

/** Real paths of the files that may be slimmed, wherever their folders have moved since. */
function candidatesIn(project: Project, place: Place): string[] {
  const records = Object.values(SLIM_FOLDERS).map(recordPath);
  const found = project.find([...records, ...instructionNames('entryFiles')].map((name) => `**/${name}`));
  const named = found.flatMap((file) => {
    const [, above, slimFolder] = /^(.*)(\.thrift(?:\/local)?)\/slim\.json$/.exec(file) ?? [];
    if (slimFolder === undefined) return file;
    const folder = path.posix.join(above ?? '', '.');
    return project.records({ folder, slimFolder }).map(({ source }) => path.posix.join(folder, source));
  });
  const files = [
    ...named.map((file) => realPath(path.join(project.root, file))),
    ...loadedFiles(project, place).flat(),
  ];
  return [...new Set(files)].filter((file) => statOrNothing(file)?.isFile());
}

/** Restores the named file, or else every slimmed file of the project. */
export function undoSlim(file: string | undefined, place: Place): UndoReport {
  const target = file === undefined ? undefined : findTarget(file, place);
  const project = target?.project ?? projectAround(place.cwd, place);
  const report: UndoReport = { files: [], notes: target?.notes ?? [] };
  exclusively(project, place, () => {
    const candidates = candidatesIn(project, place);
    const sources = target ? [target.source] : candidates.map((one) => portablePath(project.root, one));
    for (const source of sources.filter(isSourcePath)) {
      // A native copy is among the candidates until its topic's file is restored.
      if (!target && !statOrNothing(path.join(project.root, source))) continue;
      const state = readState(project, source, candidates);
      const whole = wholeOf(state);
      const { bytes, editedLines } = whole;
      const copies = planCopies(project, state, { folder: state.place.folder, topics: [] });
      removeFirstCases(project, state.place.folder, source);
      if (state.isSlimmed || state.record) makeWhole(project, state, bytes);
      changeCopies(project, copies);
      if (state.isSlimmed) report.files.push({ file: source, topics: state.topics.length, editedLines });
      if (isOfFirstVersion(state) && !state.record)
        report.notes.push(`There is no record of where the topics of ${source} came from, so they go at its end.`);
      report.notes.push(...state.notes, ...notesOnDroppedLabels(state, whole), ...copies.notes);
    }
  });
  return report;
}
