// What would keep a setting in the user's own file from having its effect.
import type { Site } from '../../clients/client.js';
import type { CacheLifetime, InForce } from '../../clients/tuning-format.js';
import { formatCount } from '../../text/display.js';
import type { TunedClient } from './history.js';

export const LIFETIME_WORDS: Record<CacheLifetime, string> = { '5m': 'five minutes', '1h': 'an hour' };

export const compactsWords = (tokens: number): string =>
  Number.isFinite(tokens) ? `compacts at ${formatCount(tokens)} tokens` : 'never compacts by itself';

/** Whole sentences, each on something that wins over `value` at the site. */
export function overridesOf({ name, tuning }: TunedClient, site: Site, value: number | string | true): string[] {
  const { compaction, cache } = tuning;
  const sentenceOn = <Value>(found: InForce<Value> | undefined, words: (value: Value) => string): string[] =>
    found?.setBy && found.value !== undefined && found.value !== value
      ? [`The setting is overridden by ${found.setBy}, so ${name} ${words(found.value)}.`]
      : [];
  if (typeof value === 'string')
    return sentenceOn(cache?.inForce(site), (lifetime) => `keeps its cache for ${LIFETIME_WORDS[lifetime]}`);
  if (value === true) return [];
  const models = [undefined, ...(compaction.namedModels?.(site) ?? [])];
  return [...new Set(models.flatMap((model) => sentenceOn(compaction.inForce(site, model), compactsWords)))];
}
