import { superprojectsOf } from '../../disk/git.js';
import { belongsTo, findProject } from '../../disk/project.js';
import type { Sqlite } from '../../disk/sqlite.js';
import { type Collection, findCollections, ownerOf, projectCollections } from '../index/collections.js';
import type { Scope } from '../store/record.js';
import type { Workspace } from '../workspace.js';

/** Who is asking. Everyone sees `org`, and the project they are in. */
export interface Caller {
  agentId?: string;
  sessionId?: string;
}

export function collectionsInScope(db: Sqlite, workspace: Workspace, scope: Scope, caller: Caller): Collection[] {
  if (scope === 'project') {
    const project = workspace.project();
    if (!project) return [];
    return projectCollections(db).filter(
      ({ owner }) => owner.project && belongsTo(owner.project, project, workspace.userHome),
    );
  }
  if ((scope === 'agent' && !caller.agentId) || (scope === 'session' && !caller.sessionId)) return [];
  return findCollections(db, [ownerOf({ scope, agentId: caller.agentId, sessionId: caller.sessionId })]);
}

/** A submodule is given its superproject's files and topics, and so its memories too. */
function superprojectCollections(db: Sqlite, workspace: Workspace): Collection[] {
  const project = workspace.project();
  return (project?.gitFolder ? superprojectsOf(project.path) : []).flatMap((root) =>
    collectionsInScope(db, { ...workspace, project: () => findProject(root) }, 'project', {}),
  );
}

export function visibleCollections(db: Sqlite, workspace: Workspace, caller: Caller): Collection[] {
  const own = (['project', 'org', 'agent', 'session'] as const).flatMap((scope) =>
    collectionsInScope(db, workspace, scope, caller),
  );
  const inherited = superprojectCollections(db, workspace).filter(({ id }) => !own.some((one) => one.id === id));
  return [...own, ...inherited];
}
