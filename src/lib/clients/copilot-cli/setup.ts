import path from 'node:path';
import type { Setup } from '../client.js';
import { configFolder } from './instructions.js';

export const setup: Setup = {
  program: 'copilot',
  configFiles(site) {
    const folder = configFolder(site);
    return {
      folder,
      hooksFile: path.join(folder, 'hooks', 'thrift.json'),
      serverFile: path.join(folder, 'mcp-config.json'),
    };
  },
};
