// Bills the mock's requests as Anthropic would: by their size, and by the prefix that an earlier request cached.
import { createHash } from 'node:crypto';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { requestText } from '../../test/client/support/requests.mjs';

/** Claude Opus 5.6, in dollars for a million tokens. */
const PRICES = { cache_read_input_tokens: 0.2, cache_creation_input_tokens: 5, output_tokens: 20 };
/** Its tokens for one of o200k_base. */
const TOKEN_FACTOR = 1.53;

export const claudeTokens = (text) => Math.round(TOKEN_FACTOR * countTokens(text));

/** The tools with the system prompt, and then each message. */
function blocksOf({ body: { tools = [], system, messages } }) {
  const opening = JSON.stringify(tools.filter((tool) => !tool.defer_loading)) + requestText({ body: { system } });
  return [opening, ...messages.map((message) => requestText({ body: { messages: [message] } }))];
}

export class Biller {
  usd = 0;
  peakTokens = 0;
  #sizes = new Map();

  /** The `usage` for a reply of that many tokens. */
  bill(request, outputTokens) {
    const hash = createHash('sha256');
    let [tokens, cached] = [0, 0];
    for (const block of blocksOf(request)) {
      const prefix = hash.update(block).copy().digest('hex');
      if (this.#sizes.has(prefix)) cached = this.#sizes.get(prefix);
      else this.#sizes.set(prefix, tokens + claudeTokens(block));
      tokens = this.#sizes.get(prefix);
    }
    const usage = {
      cache_read_input_tokens: cached,
      cache_creation_input_tokens: tokens - cached,
      output_tokens: outputTokens,
    };
    for (const [kind, price] of Object.entries(PRICES)) this.usd += (usage[kind] * price) / 1e6;
    this.peakTokens = Math.max(this.peakTokens, tokens);
    return { ...usage, input_tokens: 0 };
  }
}
