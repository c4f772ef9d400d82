import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';

/** gpt-tokenizer's own count, so that tests do not check our counter against itself. */
export const referenceTokens = (text) => countTokens(text, { disallowedSpecial: new Set() });
