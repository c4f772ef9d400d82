import { expect } from 'chai';
import fc from 'fast-check';
import { stripComments } from 'jsonc-parser';
import { JsonDocument } from '../../src/lib/disk/json-document.js';

const gap = fc.constantFrom('', ' ', '\n', '\n\t', ' // a, "b" }\n', '/* ] */');
const entry = fc.tuple(gap, fc.jsonValue({ maxDepth: 2 }), gap);
const parsed = (text) => JSON.parse(stripComments(text));
const comments = (text) => text.match(/\/\/ a, "b" \}|\/\* \] \*\//g) ?? [];

/** An object with the keys k0, k1..., and any spacing or comment between them. */
const anyObject = fc
  .array(entry, { minLength: 1, maxLength: 4 })
  .map(
    (entries) =>
      `{${entries.map(([before, value, after], at) => `${before}"k${at}": ${JSON.stringify(value)}${after}`)}}`,
  );

describe('a JSON config edited in place', () => {
  it('gains what is added, and is the same text again once that is removed', () => {
    const reversible = fc.property(anyObject, (text) => {
      const document = new JsonDocument('config', text);
      document.append(['hooks', 'Start'], { run: 'a' });
      document.append(['hooks', 'Start'], { run: 'b' });
      expect(parsed(document.text)).to.deep.equal({ ...parsed(text), hooks: { Start: [{ run: 'a' }, { run: 'b' }] } });
      document.remove(['hooks', 'Start', 0]);
      document.remove(['hooks', 'Start', 0]);
      expect(document.text).to.equal(text);
    });
    fc.assert(reversible, { seed: 4, numRuns: 300 });
  });

  it('may hold nothing but a comment, even one without a line end', () => {
    const document = new JsonDocument('config', '// mine');
    document.set(['a'], 1);
    expect(document.text).to.equal('// mine\n{\n  "a": 1\n}\n');
  });

  it('names a trailing comma as its fault', () => {
    expect(() => new JsonDocument('config', '{\n"a": [1], // b\n}')).to.throw(
      'a comma before the closing bracket on line 3',
    );
  });

  it('loses no other entry or comment when any entry is removed', () => {
    const careful = fc.property(anyObject, fc.nat(3), (text, at) => {
      const document = new JsonDocument('config', text);
      document.remove([`k${at}`]);
      const { [`k${at}`]: _, ...others } = parsed(text);
      expect(parsed(document.text)).to.deep.equal(others);
      expect(comments(document.text)).to.deep.equal(comments(text));
    });
    fc.assert(careful, { seed: 4, numRuns: 300 });
  });
});
