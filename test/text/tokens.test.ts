import { expect } from 'chai';
import fc from 'fast-check';
import { countTokens } from '../../src/lib/text/tokens.js';
import { referenceTokens } from '../support/tokens.js';

const FRAGMENTS = [
  ..."aZ9 \t\n\r/'-—→│✅é中😀\v\ufeff",
  "'ll",
  "'RE",
  'HTTPServer',
  ' the',
  '<|endoftext|>',
  '\n\n',
  '   ',
];

describe('countTokens', () => {
  for (const [kind, unit] of Object.entries({
    ASCII: 'binary-ascii',
    'any script': 'grapheme',
    'awkward fragments': fc.constantFrom(...FRAGMENTS),
  })) {
    it(`agrees with gpt-tokenizer on ${kind}`, () => {
      const texts = fc.string({ unit: unit as 'grapheme', maxLength: 60, size: 'max' });
      fc.assert(
        fc.property(texts, (text) => countTokens(text) === referenceTokens(text)),
        { seed: 1, numRuns: 2000 },
      );
    });
  }

  it('agrees on every punctuation mark that takes the quick path', () => {
    for (let code = 0x2000; code < 0x2800; code++) {
      const text = `a${String.fromCharCode(code).repeat(2)}b ${String.fromCharCode(code)}12`;
      expect(countTokens(text), text).to.equal(referenceTokens(text));
    }
  });

  it('counts one very long word', () => {
    expect(countTokens('ab'.repeat(3000))).to.equal(referenceTokens('ab'.repeat(3000)));
    expect(countTokens('a'.repeat(400_000))).to.equal(referenceTokens('a'.repeat(4000)) * 100);
  });
});
