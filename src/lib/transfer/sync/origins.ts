// Another machine knows a project by its origin. A memory lacks that if it is older than the repository's remote, and
// has an outdated one once the repository is renamed.
import { findProject, hasHadOrigin, type ProjectRef } from '../../disk/project.js';
import { projectCollections } from '../../memory/index/collections.js';
import { selectRecords } from '../../memory/index/record-reader.js';
import type { MemoryStore } from '../../memory/memory-store.js';
import type { Change } from '../../memory/store/entries.js';

/** Undefined if the project is no longer where it was stored, as when that was another machine. */
function checkoutOf(project: ProjectRef): ProjectRef | undefined {
  const current = findProject(project.path);
  return (project.id ? project.id === current.id : project.path === current.path) ? current : undefined;
}

/** The first origin stays, since other machines may still use it. */
function withOrigin(project: ProjectRef, origin: string): ProjectRef {
  return project.origin
    ? { ...project, laterOrigins: [...(project.laterOrigins ?? []), origin] }
    : { ...project, origin };
}

/** Gives memories the origin that their project has now. Returns the projects that still have none. */
export function addOrigins(store: MemoryStore): ProjectRef[] {
  return store.write((db) => {
    const known = projectCollections(db).flatMap(({ id, records, owner: { project } }) =>
      project && records > 0 ? [{ id, project, checkout: checkoutOf(project) }] : [],
    );
    const renamed = known.filter(
      ({ project, checkout }) => project.id && checkout && checkout.origin !== project.origin,
    );
    const originNow = (project: ProjectRef, checkout: ProjectRef | undefined): string | undefined => {
      if (checkout && (project.id || !project.origin)) return checkout.origin;
      return renamed.find((one) => hasHadOrigin(project, one.project.origin))?.checkout?.origin;
    };
    const changes = known.flatMap(({ id, project, checkout }): Change[] => {
      const origin = originNow(project, checkout);
      if (!origin || hasHadOrigin(project, origin)) return [];
      return selectRecords(db, 'WHERE collection = ?', id).map((record) => {
        return { op: 'put', record: { ...record, project: withOrigin({ ...project, ...record.project }, origin) } };
      });
    });
    const unknown = known.filter(({ project, checkout }) => !project.origin && !checkout?.origin);
    return { changes, result: unknown.map(({ project }) => project) };
  });
}
