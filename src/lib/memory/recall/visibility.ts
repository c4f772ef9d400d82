import { belongsTo } from '../../disk/project.js';
import type { Sqlite } from '../../disk/sqlite.js';
import { findShelves, ownerOf, projectShelves, type Shelf } from '../index/shelves.js';
import type { Scope } from '../store/record.js';
import type { Workspace } from '../workspace.js';

/** Who is asking. Everyone sees `org`, and the project they are in. */
export interface Caller {
  agentId?: string;
  sessionId?: string;
}

export function shelvesInScope(db: Sqlite, workspace: Workspace, scope: Scope, caller: Caller): Shelf[] {
  if (scope === 'project') {
    const project = workspace.project();
    if (!project) return [];
    return projectShelves(db).filter(
      ({ owner }) => owner.project && belongsTo(owner.project, project, workspace.userHome),
    );
  }
  if ((scope === 'agent' && !caller.agentId) || (scope === 'session' && !caller.sessionId)) return [];
  return findShelves(db, [ownerOf({ scope, agentId: caller.agentId, sessionId: caller.sessionId })]);
}

export function visibleShelves(db: Sqlite, workspace: Workspace, caller: Caller): Shelf[] {
  return (['project', 'org', 'agent', 'session'] as const).flatMap((scope) =>
    shelvesInScope(db, workspace, scope, caller),
  );
}
