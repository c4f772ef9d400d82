import { expect } from 'chai';
import fc from 'fast-check';
import { countTokens, growingTextCounter } from '../../src/lib/text/tokens.js';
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

  it('gives the same counts for a text that grows, shrinks or is replaced', () => {
    const part = fc.string({ unit: fc.constantFrom(...FRAGMENTS), maxLength: 200, size: 'max' });
    const property = fc.property(fc.array(fc.tuple(fc.nat(400), part), { maxLength: 8 }), (edits) => {
      const count = growingTextCounter();
      let characters = [];
      for (const [dropped, added] of edits) {
        characters = [...characters.slice(0, Math.max(0, characters.length - dropped)), ...added];
        expect(count(characters.join(''))).to.equal(referenceTokens(characters.join('')));
      }
    });
    fc.assert(property, { seed: 2, numRuns: 300 });
  });

  it('counts one very long word', () => {
    expect(countTokens('ab'.repeat(3000))).to.equal(referenceTokens('ab'.repeat(3000)));
    expect(countTokens('a'.repeat(400_000))).to.equal(referenceTokens('a'.repeat(4000)) * 100);
  });
});
