import path from 'node:path';
import { expandPath } from '../../disk/paths.js';
import type { Site } from '../client.js';

/** `~/.gemini`, or that folder in `GEMINI_CLI_HOME`. */
export function configFolder({ env, home }: Site): string {
  return path.join(env.GEMINI_CLI_HOME ? expandPath(env.GEMINI_CLI_HOME, env) : home, '.gemini');
}
