import path from 'node:path';
import { expandPath } from '../../disk/paths.js';
import type { Site } from '../client.js';

const MAX_SLUG_LENGTH = 200;

/** `~/.claude`, or `CLAUDE_CONFIG_DIR`. */
export function configFolder({ env, home }: Site): string {
  return env.CLAUDE_CONFIG_DIR ? expandPath(env.CLAUDE_CONFIG_DIR, env) : path.join(home, '.claude');
}

/** Holds MCP servers, approvals and history, and grows to many megabytes. */
export function stateFile(site: Site): string {
  return path.join(site.env.CLAUDE_CONFIG_DIR ? configFolder(site) : site.home, '.claude.json');
}

/** The name of a folder's place under `~/.claude/projects`. */
export function slugOf(folder: string): string {
  const slug = folder.replace(/[^A-Za-z0-9]/g, '-');
  if (slug.length <= MAX_SLUG_LENGTH) return slug;
  const hash = folder.split('').reduce((total, unit) => (Math.imul(total, 31) + unit.charCodeAt(0)) | 0, 0);
  return `${slug.slice(0, MAX_SLUG_LENGTH)}-${Math.abs(hash).toString(36)}`;
}

/** Subfolders and worktrees share their repository's auto-memory and approvals. */
export function projectRoot(site: Site): string {
  return site.mainRoot ?? site.cwd;
}
