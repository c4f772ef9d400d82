// Another machine knows a project by its origin, which a memory lacks if it is older than the repository's remote.
import { findProject, type ProjectRef } from '../../disk/project.js';
import { projectCollections } from '../../memory/index/collections.js';
import { selectRecords } from '../../memory/index/record-reader.js';
import type { MemoryStore } from '../../memory/memory-store.js';
import type { Change } from '../../memory/store/entries.js';

/** Gives such memories the origin that their project has now. Returns the projects that still have none. */
export function addOrigins(store: MemoryStore): ProjectRef[] {
  return store.write((db) => {
    const unknown: ProjectRef[] = [];
    const changes = projectCollections(db).flatMap(({ id, records, owner: { project } }): Change[] => {
      if (!project || project.origin || records === 0) return [];
      const current = findProject(project.path);
      const isSame = project.id ? project.id === current.id : project.path === current.path;
      const { origin } = current;
      if (!isSame || !origin) {
        unknown.push(project);
        return [];
      }
      return selectRecords(db, 'WHERE collection = ?', id).map((record) => {
        return { op: 'put', record: { ...record, project: { ...project, ...record.project, origin } } };
      });
    });
    return { changes, result: unknown };
  });
}
