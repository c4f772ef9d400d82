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

/** Claude Code doubles every rate of these in fast mode. For other models the fast price is unknown. */
const DOUBLED_WHEN_FAST = /^claude-((fable|mythos)-5-2|opus-5(-[0-6])?)$/;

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

/** A search of the list is slow, and a history asks for the same few models at every request. */
const listedPrices = new Map<string, ListedPrice>();
const MAX_REMEMBERED_MODELS = 1000;

function listedPrice(id: string, promptTokens: number): ModelPrice | undefined {
  const listed = listedPrices.get(id) ?? priceList().calcPrice({}, id)?.model_price ?? {};
  if (listedPrices.size < MAX_REMEMBERED_MODELS) listedPrices.set(id, listed);
  const rate = (name: string): number | undefined => rateAt(listed[name], promptTokens);
  const [input, output] = [rate('input_mtok'), rate('output_mtok')];
  if (input === undefined || output === undefined) return undefined;
  const cacheWrite5m = rate('cache_write_mtok') ?? input;
  const cacheWrite1h = rate('cache_write_1h_mtok') ?? cacheWrite5m;
  return { input, cacheRead: rate('cache_read_mtok') ?? input, cacheWrite5m, cacheWrite1h, output };
}

function doubled(price: ModelPrice): ModelPrice {
  const rates = { ...price };
  for (const kind of Object.keys(rates) as (keyof ModelPrice)[]) rates[kind] *= 2;
  return rates;
}

/** Undefined when the price is unknown, which must never be shown as zero. Some models charge more for long prompts. */
export function priceOf(model: string, promptTokens = 0, speed?: 'fast'): ModelPrice | undefined {
  const id = bareModelId(model);
  const undated = id.replace(/[-@](\d{8}|latest)$/, '').replace('.', '-');
  const price = NEWEST_MODELS.get(undated) ?? listedPrice(id, promptTokens);
  if (speed !== 'fast') return price;
  return price && DOUBLED_WHEN_FAST.test(undated) ? doubled(price) : undefined;
}

export function costUsd(price: ModelPrice, tokens: Partial<BilledTokens>): number {
  const { input = 0, cacheRead = 0, cacheWrite5m = 0, cacheWrite1h = 0, output = 0 } = tokens;
  const written = price.cacheWrite5m * cacheWrite5m + price.cacheWrite1h * cacheWrite1h;
  return (price.input * input + price.cacheRead * cacheRead + written + price.output * output) / 1_000_000;
}
