import path from 'node:path';
import type { History } from '../client.js';
import { configFolder } from './config.js';
import { contents } from './contents.js';

export const history: History = {
  // They are filed by date, so only a transcript's first record tells its project.
  find: (site) =>
    ['sessions', 'archived_sessions']
      .flatMap((name) => site.disk.filesBelow(path.join(configFolder(site), name), /\.jsonl$/))
      .map((file) => ({ path: file, sessionId: path.basename(file, '.jsonl') })),
  contents,
};
