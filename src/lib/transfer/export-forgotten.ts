// A private export lists the ids that were forgotten, so that importing it forgets them on another machine too.
import type { Sqlite } from '../disk/sqlite.js';
import { teammateMark } from '../memory/sources/exported.js';
import type { Layout, Part } from './export-formats.js';

/** Hiding a teammate's memory is not forgetting it for them. */
function forgottenIds(db: Sqlite): string[] {
  const deleted = new Set(db.all<{ id: string }>('SELECT id FROM deletions').map(({ id }) => id));
  return [...deleted].filter((id) => !id.startsWith(teammateMark('')) && !deleted.has(teammateMark(id)));
}

export function withForgotten(db: Sqlite, parts: readonly Part[], layout: Layout): Part[] {
  const listed = new Set(parts.flatMap(({ forgotten = [] }) => forgotten));
  return [...parts, ...layout.partsForgetting(forgottenIds(db).filter((id) => !listed.has(id)))];
}

export function withoutForgotten(parts: readonly Part[], revived: ReadonlySet<string>, layout: Layout): Part[] {
  return parts.flatMap((part) =>
    part.forgotten?.some((id) => revived.has(id))
      ? layout.partsForgetting(part.forgotten.filter((id) => !revived.has(id)))
      : part,
  );
}
