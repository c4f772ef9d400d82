import type { ModelPrice as ListedPrice } from '@pydantic/genai-prices';
import { lazyPackage } from '../../base/package.js';
import type { BilledTokens } from '../../clients/transcript-format.js';

/** List prices in US dollars per million tokens. Where a provider has no cache price, it is the input price. */
export interface ModelPrice {
  input: number;
  cacheRead: number;
  cacheWrite5m: number;
  cacheWrite1h: number;
  output: number;
}

export type { BilledTokens };

/** Its bundled data only: the package goes online only if `updatePrices` is called. */
const priceList = lazyPackage<typeof import('@pydantic/genai-prices')>('@pydantic/genai-prices');

const FABLE_5_2: ModelPrice = { input: 8, cacheRead: 0.2, cacheWrite5m: 10, cacheWrite1h: 16, output: 40 };

/** Newer than the package. Input and output are Anthropic's figures; the cache prices follow the family's ratios. */
const NEWEST_MODELS: ReadonlyMap<string, ModelPrice> = new Map([
  ['claude-fable-5-2', FABLE_5_2],
  // As Claude Code prices it.
  ['claude-mythos-5-2', FABLE_5_2],
  ['claude-opus-5-6', { input: 4, cacheRead: 0.2, cacheWrite5m: 5, cacheWrite1h: 8, output: 20 }],
  ['claude-sonnet-5-6', { input: 2, cacheRead: 0.1, cacheWrite5m: 2.5, cacheWrite1h: 4, output: 10 }],
]);

/** What fast mode multiplies every rate by. For other models the fast price is unknown. */
const FAST_FACTORS: [RegExp, number][] = [
  [/^claude-((fable|mythos)-5-2|opus-5(-[0-6])?)$/, 2],
  [/^gpt-5-5$/, 2.5],
  [/^gpt-(5(-[1-46])?|6)(-(codex|sol|terra|luna|astra))?$/, 2],
];

const MAX_MODEL_ID_LENGTH = 200;

/** Without what clients and gateways add: `anthropic/`, `us.anthropic.`, `-v1:0`, `[1m]`. */
function bareModelId(model: string): string {
  return model
    .slice(0, MAX_MODEL_ID_LENGTH)
    .trim()
    .toLowerCase()
    .replace(/^.*\/|^(\w+\.)?anthropic\./, '')
    .replace(/(-v\d+:\d+)?(\[\w+\])?$/, '');
}

function rateAt(listed: ListedPrice[string], promptTokens: number): number | undefined {
  if (typeof listed !== 'object') return listed;
  return listed.tiers.findLast((tier) => promptTokens > tier.start)?.price ?? listed.base;
}

interface Listing {
  /** Each price holds for prompts of more than `start` tokens. */
  tiers: { start: number; price: ModelPrice | undefined }[];
  fastFactor?: number;
}

/** A search of the list is slow, and a history asks for the same few models at every request. */
const listings = new Map<string, Listing>();
const MAX_REMEMBERED_MODELS = 1000;

function listingOf(model: string): Listing {
  const known = listings.get(model);
  if (known) return known;
  const id = bareModelId(model);
  const undated = id.replace(/[-@](\d{8}|latest)$/, '').replace('.', '-');
  const newest = NEWEST_MODELS.get(undated);
  const listed = (!newest && priceList().calcPrice({}, id)?.model_price) || {};
  const starts = Object.values(listed).flatMap((rate) => (typeof rate === 'object' ? rate.tiers : []));
  const tiers = [-1, ...starts.map(({ start }) => start)]
    .sort((a, b) => a - b)
    .map((start) => ({ start, price: newest ?? listedPrice(listed, start + 1) }));
  const listing = { tiers, fastFactor: FAST_FACTORS.find(([models]) => models.test(undated))?.[1] };
  if (listings.size < MAX_REMEMBERED_MODELS) listings.set(model, listing);
  return listing;
}

function listedPrice(listed: ListedPrice, promptTokens: number): ModelPrice | undefined {
  const rate = (name: string): number | undefined => rateAt(listed[name], promptTokens);
  const [input, output] = [rate('input_mtok'), rate('output_mtok')];
  if (input === undefined || output === undefined) return undefined;
  const cacheWrite5m = rate('cache_write_mtok') ?? input;
  const cacheWrite1h = rate('cache_write_1h_mtok') ?? cacheWrite5m;
  return { input, cacheRead: rate('cache_read_mtok') ?? input, cacheWrite5m, cacheWrite1h, output };
}

function multiplied(price: ModelPrice, factor: number): ModelPrice {
  const rates = { ...price };
  for (const kind of Object.keys(rates) as (keyof ModelPrice)[]) rates[kind] *= factor;
  return rates;
}

/** Undefined when the price is unknown, which must never be shown as zero. Some models charge more for long prompts. */
export function priceOf(model: string, promptTokens = 0, speed?: 'fast'): ModelPrice | undefined {
  const { tiers, fastFactor } = listingOf(model);
  const price = tiers.findLast(({ start }) => promptTokens > start)?.price;
  if (speed !== 'fast') return price;
  return price && fastFactor ? multiplied(price, fastFactor) : undefined;
}

export function costUsd(price: ModelPrice, tokens: Partial<BilledTokens>): number {
  const { input = 0, cacheRead = 0, cacheWrite5m = 0, cacheWrite1h = 0, output = 0 } = tokens;
  const written = price.cacheWrite5m * cacheWrite5m + price.cacheWrite1h * cacheWrite1h;
  return (price.input * input + price.cacheRead * cacheRead + written + price.output * output) / 1_000_000;
}
