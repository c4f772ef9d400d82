// How an import knows a memory again.
import { createHash } from 'node:crypto';
import path from 'node:path';
import { realPath } from '../disk/files.js';
import { belongsTo } from '../disk/project.js';
import type { MemoryRecord } from '../memory/store/record.js';
import type { Workspace } from '../memory/workspace.js';

export type Owner = Pick<MemoryRecord, 'scope' | 'project' | 'agentId' | 'sessionId'>;

/** Logged as a deletion beside an id that an import retired. Unlike a forgotten memory, that text may return. */
export const retiredMark = (id: string): string => `retired:${id}`;

/** The same parts always give the same id, in the form of a UUID. */
export function derivedId(...parts: readonly string[]): string {
  const hex = createHash('sha256').update(JSON.stringify(parts)).digest('hex');
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-8${hex.slice(13, 16)}-a${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
}

export function ownerKey({ scope, project, agentId, sessionId }: Owner): string {
  const keys = {
    project: project?.id ?? project?.origin ?? project?.path,
    agent: agentId,
    session: sessionId,
    org: '',
  };
  return `${scope}:${keys[scope]}`;
}

export function isSameOwner(a: Owner, b: Owner): boolean {
  if (ownerKey(a) === ownerKey(b)) return true;
  const areProjects = a.scope === 'project' && b.scope === 'project';
  return areProjects && !!a.project && !!b.project && belongsTo(a.project, b.project, b.project.path);
}

/** Whether `file` is below a `.thrift` folder that a repository shares, rather than Thrift's own. */
export function isSharedPath(workspace: Workspace, file: string): boolean {
  const at = file.toLowerCase().lastIndexOf(`${path.sep}.thrift${path.sep}`);
  const folder = file.slice(0, at + `${path.sep}.thrift`.length);
  return at >= 0 && realPath(folder) !== (workspace.dataHome && realPath(workspace.dataHome));
}
