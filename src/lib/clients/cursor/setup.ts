import path from 'node:path';
import type { Setup } from '../client.js';

export const setup: Setup = {
  program: 'cursor',
  hookTable: { isFlat: true, header: { version: 1 }, wasUnwired: true },
  afterwards: "These hooks follow Cursor's documentation and were never run in Cursor.",
  configFiles: ({ home }) => ({
    folder: path.join(home, '.cursor'),
    hooksFile: path.join(home, '.cursor', 'hooks.json'),
    serverFile: path.join(home, '.cursor', 'mcp.json'),
  }),
};
