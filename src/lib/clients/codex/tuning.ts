import path from 'node:path';
import { isCount } from '../../base/values.js';
import type { Site, Tuning } from '../client.js';
import { readSettings } from '../settings.js';
import type { InForce } from '../tuning-format.js';
import { configFolder, readProjectConfig } from './config.js';

const KEY = 'model_auto_compact_token_limit';
/** Codex compacts at 90% of the model's window at the latest. Its transcripts state 95% of that window. */
const LATEST_SHARE = 90 / 95;
const DEFAULT_TOKENS = 244_800;

const userFile = (site: Site): string => path.join(configFolder(site), 'config.toml');

function inForce(site: Site, _model?: string, windowTokens?: number): InForce<number> {
  const latest = windowTokens ? Math.round(windowTokens * LATEST_SHARE) : undefined;
  const chosen = readProjectConfig(site, KEY).settings[KEY];
  if (!isCount(chosen)) return { value: latest };
  const isProjects = chosen !== readSettings(site.disk, userFile(site), 'toml', new RegExp(KEY))[KEY];
  const setBy = `${KEY} in ${isProjects ? "this project's .codex/config.toml" : userFile(site)}`;
  return { value: Math.min(chosen, latest ?? chosen), setBy, isProjects };
}

export const tuning: Tuning = {
  compaction: {
    inForce,
    switches: (site, tokens) => [{ file: userFile(site), keys: [KEY], set: tokens }],
    defaultTokens: DEFAULT_TOKENS,
    minTokens: 50_000,
    maxTokens: 1_000_000,
    caution: 'In one published trial, a Codex model did much worse when it compacted at 160,000 tokens.',
  },
};
