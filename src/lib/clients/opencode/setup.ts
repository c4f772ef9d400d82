import path from 'node:path';
import type { Setup } from '../client.js';
import { CONFIG_NAMES, configFolder } from './config.js';

export const setup: Setup = {
  program: 'opencode',
  serversKey: 'mcp',
  takesTrailingCommas: true,
  configFiles(site) {
    const folder = configFolder(site);
    // It merges both files, so the one with comments is touched only if Thrift is in it already.
    const [plain, commented] = [path.join(folder, CONFIG_NAMES[0]), path.join(folder, CONFIG_NAMES[1])];
    const serverFile = /"thrift[\w-]*"\s*:/.test(site.disk.read(commented)?.text ?? '') ? commented : plain;
    return { folder, scriptFile: path.join(folder, 'plugins', 'thrift.js'), serverFile };
  },
};
