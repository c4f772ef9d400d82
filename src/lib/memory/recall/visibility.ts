import { belongsTo } from '../../disk/project.js';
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

export function visibleCollections(db: Sqlite, workspace: Workspace, caller: Caller): Collection[] {
  return (['project', 'org', 'agent', 'session'] as const).flatMap((scope) =>
    collectionsInScope(db, workspace, scope, caller),
  );
}
