import path from 'node:path';
import type { Site, Tuning } from '../client.js';
import { readSettings, valueAt } from '../settings.js';
import type { InForce } from '../tuning-format.js';
import { configFolder } from './paths.js';

/** The setting is a share of the window. */
const KEYS = ['model', 'compressionThreshold'];
const WINDOW = 1_048_576;
const DEFAULT_TOKENS = WINDOW / 2;
/** Enough for the share to give back the very number of tokens. */
const SHARE_DIGITS = 7;

const userFile = (site: Site): string => path.join(configFolder(site), 'settings.json');

function inForce(site: Site): InForce<number> {
  for (const file of [path.join(site.cwd, '.gemini', 'settings.json'), userFile(site)]) {
    const share = valueAt(readSettings(site.disk, file, 'jsonc', /compressionThreshold/), ...KEYS);
    if (typeof share !== 'number' || share <= 0) continue;
    const isProjects = file !== userFile(site);
    return { value: Math.round(share * WINDOW), setBy: `${KEYS.join('.')} in ${file}`, isProjects };
  }
  return { value: DEFAULT_TOKENS };
}

export const tuning: Tuning = {
  compaction: {
    inForce,
    switches: (site, tokens) => [
      { file: userFile(site), keys: KEYS, set: Number((tokens / WINDOW).toFixed(SHARE_DIGITS)) },
    ],
    defaultTokens: DEFAULT_TOKENS,
    minTokens: 50_000,
    maxTokens: 1_000_000,
  },
};
