import { expect } from 'chai';
import { decodeText, encodeText } from '../../src/lib/text/encoding.js';

const TEXT = '# Café\n\n“Prices” are in € – always.\n';
const CRLF = TEXT.replaceAll('\n', '\r\n');
const SAVED = {
  'UTF-8': Buffer.from(TEXT),
  'UTF-8 with a BOM and CRLF': Buffer.from(`\ufeff${CRLF}`),
  'UTF-16': Buffer.from(`\ufeff${CRLF}`, 'utf16le'),
  'UTF-16 without a BOM': Buffer.from(TEXT, 'utf16le'),
  'big-endian UTF-16': Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16(),
  'Windows-1252': Buffer.from('# Caf\xe9\n\n\x93Prices\x94 are in \x80 \x96 always.\n', 'latin1'),
};

describe('decodeText and encodeText', () => {
  for (const [name, bytes] of Object.entries(SAVED)) {
    it(`read ${name} and write it back unchanged`, () => {
      const { text, form } = decodeText(bytes);
      expect(text).to.equal(TEXT);
      expect(encodeText(text, form)).to.deep.equal(bytes);
    });
  }

  it('keep the accents of a UTF-8 file with one stray byte', () => {
    expect(decodeText(Buffer.concat([Buffer.from(TEXT), Buffer.of(0xff)])).text).to.equal(`${TEXT}\ufffd`);
  });

  it('move to UTF-8 rather than lose a character', () => {
    const { form } = decodeText(SAVED['Windows-1252']);
    expect(decodeText(encodeText('é 中', form)).text).to.equal('é 中');
  });
});
