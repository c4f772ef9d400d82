// Which exported copies the store already speaks for. They stay out of the index, and so out of the baseline.
import path from 'node:path';
import { belongsTo, findProject } from '../../disk/project.js';
import type { Sqlite } from '../../disk/sqlite.js';
import type { ExportedFile } from '../sources/exported.js';
import { findCollections, projectCollections } from './collections.js';
import { supersededCopies } from './record-reader.js';

/** Forgotten, disabled, or seen by every caller in the file's project. Recall judges what depends on the caller. */
export function hiddenCopies(db: Sqlite, file: string, { copies }: ExportedFile): Set<string> {
  const owner = file.lastIndexOf(`${path.sep}.thrift${path.sep}`);
  const project = findProject(owner > 0 ? file.slice(0, owner) : path.dirname(file));
  // With the project as the home, a plain folder above it is not taken to reach it.
  const own = projectCollections(db).filter(
    ({ owner }) => owner.project && belongsTo(owner.project, project, project.path),
  );
  const ids = copies.map(({ fields }) => fields.id);
  return supersededCopies(db, [...own, ...findCollections(db, [{ scope: 'org' }])], ids);
}
