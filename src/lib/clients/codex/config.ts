import path from 'node:path';
import { expandPath } from '../../disk/paths.js';
import type { Site } from '../client.js';

/** `~/.codex`, or `CODEX_HOME`. */
export function configFolder({ env, home }: Site): string {
  return env.CODEX_HOME ? expandPath(env.CODEX_HOME, env) : path.join(home, '.codex');
}
