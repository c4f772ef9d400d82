import { expect } from 'chai';
import { TomlDocument } from '../../src/lib/disk/toml-document.js';

describe('a key at the top of a TOML file', () => {
  for (const text of [
    '',
    '# Mine.\n[profiles.a]\nlimit = 1\n',
    '#:schema ./config.json\nmodel = "a"',
    'model = "a"\n"limit"=9_000 # mine\n[profiles.a]\nlimit = 1\n',
    'notes = """\nlimit = 5\n"""\nlimit = 7\n',
  ]) {
    it(`is set in, and taken out of, ${JSON.stringify(text)}`, () => {
      const document = new TomlDocument('config.toml', text);
      const others = () => [document.get(['profiles', 'a', 'limit']), document.get(['notes']), document.get(['model'])];
      const before = others();
      const splice = document.set(['limit'], 5);
      expect([document.get(['limit']), others()]).to.deep.equal([5, before]);
      expect(document.text.startsWith('#:schema')).to.equal(text.startsWith('#:schema'));
      document.takeBack(['limit'], splice);
      expect(document.text).to.equal(text);
    });
  }
});
