import path from 'node:path';
import type { Setup } from '../client.js';
import { configFolder } from './paths.js';

export const setup: Setup = {
  program: 'gemini',
  configFiles(site) {
    const file = path.join(configFolder(site), 'settings.json');
    return { folder: path.dirname(file), hooksFile: file, serverFile: file };
  },
};
