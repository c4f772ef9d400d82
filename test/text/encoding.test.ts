import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { decodeExactly, decodeText, encodeText } from '../../src/lib/text/encoding.js';
import { HANDBOOK } from '../hooks/session.js';
import { createSandbox } from '../support/sandbox.js';

const TEXT = '# Café\n\n“Prices” are in € – always.\n';
const CRLF = TEXT.replaceAll('\n', '\r\n');
const SAVED = {
  'UTF-8': Buffer.from(TEXT),
  'UTF-8 with a BOM and CRLF': Buffer.from(`\ufeff${CRLF}`),
  'UTF-16': Buffer.from(`\ufeff${CRLF}`, 'utf16le'),
  'UTF-16 without a BOM': Buffer.from(TEXT, 'utf16le'),
  'big-endian UTF-16': Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16(),
  'big-endian UTF-16 without a BOM': Buffer.from(TEXT, 'utf16le').swap16(),
  'Windows-1252': Buffer.from('# Caf\xe9\n\n\x93Prices\x94 are in \x80 \x96 always.\n', 'latin1'),
};

const ENGLISH = '- Run the tests before you commit, and keep each change small.\n';
const LINES = {
  gb18030: ['周五下午不发布生产环境。'],
  'windows-1252': [
    'café',
    'à la carte',
    '£5',
    'Blåbær på øya',
    '———— Résumé ————',
    'The café costs €3. Mask cards as •••• 1234.',
    'ÄÖÜ and äöü are letters',
    '\xa0\xa0\xa0\xa0Größe prüfen',
    'Don’t push',
    'Größe prüfen',
    '¿Dónde está el año?',
    'It costs 5 €',
  ],
  big5: ['提交之前必須執行所有測試。'],
  shift_jis: ['コミットの前にテストを実行する。'],
  'euc-kr': ['커밋하기 전에 테스트를 실행하세요.'],
};

describe('decodeText and encodeText', () => {
  for (const [name, bytes] of Object.entries(SAVED)) {
    it(`read ${name} and write it back unchanged`, () => {
      const { text, form } = decodeText(bytes);
      expect(text).to.equal(TEXT);
      expect(encodeText(text, form)).to.deep.equal(bytes);
    });
  }

  for (const [encoding, lines] of Object.entries(LINES)) {
    it(`read ${encoding} in one line and in many`, () => {
      for (const text of lines.flatMap((line) => [line, `${line}\n`.repeat(200)])) {
        const bytes = iconv.encode(text, encoding);
        const decoded = decodeText(bytes);
        expect(decoded.form.encoding, text.slice(-40)).to.equal(encoding);
        expect(decoded.text).to.equal(text);
        expect(encodeText(text, decoded.form).equals(bytes)).to.equal(true);
      }
    });
  }

  it('keep a UTF-8 file with a zero byte as it is', () => {
    for (const text of [`\0${TEXT.repeat(10)}`, `${ENGLISH.repeat(50)}\0é`])
      expect(decodeText(Buffer.from(text)).text).to.equal(text);
  });

  it('take an encoding that is on record', () => {
    expect(decodeText(iconv.encode('да', 'windows-1251'), 'windows-1251').text).to.equal('да');
  });

  it('read Windows-1252 at the end of a long English file', () => {
    const text = `${ENGLISH.repeat(5000)}${TEXT}`;
    expect(decodeText(iconv.encode(text, 'windows-1252')).text).to.equal(text);
  });

  it('write back every byte that was read as Windows-1252', () => {
    const bytes = Buffer.from(Array.from({ length: 128 }, (_, at) => 128 + at));
    const { text, form } = decodeText(bytes, 'windows-1252');
    expect(text.slice(0, 3)).to.equal('€\x81‚');
    expect(encodeText(text, form)).to.deep.equal(bytes);
  });

  it('give back the same bytes or refuse, whatever the bytes', () => {
    const property = fc.property(fc.uint8Array({ maxLength: 60 }), (numbers) => {
      const bytes = Buffer.from(numbers);
      const { text, form } = decodeExactly(bytes);
      if (form.isDamaged) expect(() => encodeText(text, form)).to.throw('Save it as UTF-8');
      else expect(encodeText(text, form)).to.deep.equal(bytes);
    });
    fc.assert(property, { seed: 7, numRuns: 300 });
  });

  it('move to UTF-8 rather than lose a character', () => {
    const { form } = decodeText(SAVED['Windows-1252']);
    expect(decodeText(encodeText('é 中', form)).text).to.equal('é 中');
  });
});

describe('a file whose bytes would not come back', () => {
  const WRITERS = {
    'CLAUDE.md': [HANDBOOK, ['slim', '--apply']],
    '.claude/agent-memory/qa/MEMORY.md': ['# Notes', ['notebook', 'append', 'More.', '--agent=qa']],
    '../home/.codex/config.toml': ['', ['init', '--client=codex', '--yes']],
  };
  for (const [name, [text, args]] of Object.entries(WRITERS)) {
    it(`is left alone by ${args[0]}, which names it`, async () => {
      const bytes = Buffer.concat([Buffer.from(`\ufeff${text}\n# Café\n`, 'utf16le'), Buffer.of(0x41)]);
      const box = createSandbox({ [name]: bytes });
      expect((await box.run([...args])).stderr).to.include(`${path.basename(name)} has bytes that are not valid`);
      expect(fs.readFileSync(path.join(box.project, name))).to.deep.equal(bytes);
    });
  }
});
