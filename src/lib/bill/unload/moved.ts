// Finds a project's switches again after its folder was moved or renamed.
import path from 'node:path';
import type { UnloadedEntry } from '../../accounting/ledger/unloaded.js';
import type { Site } from '../../clients/client.js';
import { isInForce } from '../../clients/switch.js';
import { statOrNothing } from '../../disk/files.js';
import { isInside } from '../../disk/paths.js';
import { findProject } from '../../disk/project.js';

function movedTo(project: string, entry: UnloadedEntry): UnloadedEntry {
  const moved = (file: string): string =>
    isInside(entry.project, file) ? path.join(project, path.relative(entry.project, file)) : file;
  const change = { ...entry.switch, file: moved(entry.switch.file) };
  return { ...entry, project, folder: moved(entry.folder), path: moved(entry.path), switch: change };
}

/** The entries, with those that were made for this project in an earlier place pointing to where it is now. */
export function followMove(entries: readonly UnloadedEntry[], site: Site, project: string): UnloadedEntry[] {
  const { id } = findProject(project);
  const disk = site.disk.fresh();
  const tellsOfMove = (entry: UnloadedEntry): boolean => {
    // A copy has the id too, but then the original is still there.
    if (entry.projectId) return entry.projectId === id && findProject(entry.project).id !== id;
    // Without an id, the switch itself must have come along.
    const { switch: change } = movedTo(project, entry);
    return change.file !== entry.switch.file && !statOrNothing(entry.switch.file) && isInForce(disk, change);
  };
  const earlier = new Set(entries.filter((it) => it.project !== project && tellsOfMove(it)).map((it) => it.project));
  return entries.map((entry) => (earlier.has(entry.project) ? movedTo(project, entry) : entry));
}
