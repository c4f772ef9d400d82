import path from 'node:path';
import type { Setup } from '../client.js';

export const setup: Setup = {
  program: 'cursor',
  configFiles: ({ home }) => ({
    folder: path.join(home, '.cursor'),
    serverFile: path.join(home, '.cursor', 'mcp.json'),
  }),
};
