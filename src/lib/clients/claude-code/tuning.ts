import path from 'node:path';
import { isCount, isObject } from '../../base/values.js';
import type { Site, Tuning } from '../client.js';
import { readSettings, type Settings, valueAt } from '../settings.js';
import type { Switch } from '../switch.js';
import type { CacheLifetime, InForce } from '../tuning-format.js';
import { configFolder } from './paths.js';
import { settingsFiles } from './switches.js';
import { isOn, LARGE_WINDOW, STANDARD_MODEL } from './window.js';

const KEY = 'autoCompactWindow';
/** Claude Code compacts this far below the value that is set, to leave room for the summary. */
const RESERVE = 33_000;
const DEFAULT_WINDOW = 400_000;
const MIN_WINDOW = 100_000;
const WANTED = /autoCompact|promptCacheTtl|_COMPACT|PROMPT_CACH/;

interface Layer {
  file: string;
  settings: Settings;
  isProjects: boolean;
}

const userFile = (site: Site): string => path.join(configFolder(site), 'settings.json');

/** The one that wins comes first. */
function layersOf(site: Site): Layer[] {
  return [...new Set(settingsFiles(site))].reverse().map((file) => ({
    file,
    settings: readSettings(site.disk, file, 'json', WANTED),
    isProjects: file !== userFile(site),
  }));
}

function valueIn({ file, settings, isProjects }: Layer, ...keys: string[]): InForce<unknown> {
  return { value: valueAt(settings, ...keys), setBy: `${keys.join('.')} in ${file}`, isProjects };
}

const isSet = ({ value }: InForce<unknown>): boolean => value !== undefined;

function variable(site: Site, layers: readonly Layer[], name: string): InForce<unknown> {
  const inSettings = layers.map((layer) => valueIn(layer, 'env', name)).find(isSet);
  return inSettings ?? { value: site.env[name], setBy: `the variable ${name}` };
}

/** Any other value is ignored without a word, and the next one counts. `auto` asks for the default. */
const isUsable = ({ value }: InForce<unknown>): boolean => value === 'auto' || (isCount(value) && value >= MIN_WINDOW);

function modelsIn({ settings }: Layer): string[] {
  return isObject(settings.modelSettings) ? Object.keys(settings.modelSettings) : [];
}

/** A key is the model's id, with or without `[1m]`, or its family's name, such as `opus`. */
function keysFor(layer: Layer, model = ''): string[] {
  const bare = (name: string): string => name.toLowerCase().replace(/\[1m\]$/, '');
  const exact = modelsIn(layer).filter((key) => bare(key) === bare(model));
  const family = modelsIn(layer).filter((key) => bare(model).startsWith(`claude-${bare(key)}-`));
  return STANDARD_MODEL.test(model) ? exact : [...exact, ...family];
}

function compactionInForce(site: Site, model?: string, windowTokens = LARGE_WINDOW): InForce<number> {
  const layers = layersOf(site);
  const enabled = layers.map((layer) => valueIn(layer, 'autoCompactEnabled')).find(isSet);
  const disabling = ['DISABLE_AUTO_COMPACT', 'DISABLE_COMPACT'].map((name) => variable(site, layers, name));
  const off = enabled?.value === false ? enabled : disabling.find(({ value }) => isOn(value));
  if (off) return { ...off, value: Infinity };

  const pointFor = (window: number): number => Math.min(Math.max(window, MIN_WINDOW), windowTokens) - RESERVE;
  const forced = variable(site, layers, 'CLAUDE_CODE_AUTO_COMPACT_WINDOW');
  if (Number(forced.value) > 0) return { ...forced, value: pointFor(Number(forced.value)) };

  const chosen = layers
    .flatMap((layer) => [
      ...keysFor(layer, model).map((key) => ({ ...valueIn(layer, 'modelSettings', key, KEY), isModels: true })),
      valueIn(layer, KEY),
    ])
    .find(isUsable);
  if (typeof chosen?.value === 'number') return { ...chosen, value: pointFor(chosen.value) };
  const hasDefault = !STANDARD_MODEL.test(model ?? '') && windowTokens > DEFAULT_WINDOW;
  return { ...chosen, value: hasDefault ? pointFor(DEFAULT_WINDOW) : undefined };
}

/** A model's own key beats the general one, so those that would compact later are lowered with it. */
function compactionSwitches(site: Site, tokens: number): Switch[] {
  const file = userFile(site);
  const window = tokens + RESERVE;
  const user = { file, settings: readSettings(site.disk, file, 'json', WANTED), isProjects: false };
  const later = modelsIn(user)
    .map((model) => ['modelSettings', model, KEY])
    .filter((keys) => {
      const { value } = valueIn(user, ...keys);
      return value === 'auto' || (isCount(value) && value > window);
    });
  return [[KEY], ...later].map((keys) => ({ file, keys, set: window }));
}

/** Without any of these the lifetime depends on the account, which only the transcripts show. */
function cacheInForce(site: Site): InForce<CacheLifetime> {
  const layers = layersOf(site);
  const switchedTo = (name: string, lifetime: CacheLifetime): InForce<unknown> => {
    const found = variable(site, layers, name);
    return { ...found, value: isOn(found.value) ? lifetime : undefined };
  };
  const inOrder = [
    switchedTo('FORCE_PROMPT_CACHING_5M', '5m'),
    variable(site, layers, 'CLAUDE_CODE_PROMPT_CACHE_TTL'),
    ...layers.map((layer) => valueIn(layer, 'promptCacheTtl')),
    switchedTo('ENABLE_PROMPT_CACHING_1H', '1h'),
  ];
  const isLifetime = (found: InForce<unknown>): found is InForce<CacheLifetime> =>
    found.value === '5m' || found.value === '1h';
  return inOrder.find(isLifetime) ?? { value: undefined };
}

export const tuning: Tuning = {
  compaction: {
    inForce: compactionInForce,
    switches: compactionSwitches,
    namedModels: (site) => [...new Set(layersOf(site).flatMap(modelsIn))],
    defaultTokens: DEFAULT_WINDOW - RESERVE,
    minTokens: MIN_WINDOW - RESERVE,
    maxTokens: LARGE_WINDOW - RESERVE,
  },
  cache: {
    inForce: cacheInForce,
    switches: (site, lifetime) => [{ file: userFile(site), keys: ['promptCacheTtl'], set: lifetime }],
  },
};
