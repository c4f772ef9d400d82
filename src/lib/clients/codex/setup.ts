import path from 'node:path';
import type { Setup } from '../client.js';
import { configFolder } from './config.js';

export const setup: Setup = {
  program: 'codex',
  configFiles(site) {
    const folder = configFolder(site);
    return { folder, hooksFile: path.join(folder, 'hooks.json'), serverFile: path.join(folder, 'config.toml') };
  },
  afterwards: 'Codex skips new or changed hooks until you trust them: start it and run /hooks.',
};
