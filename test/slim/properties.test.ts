import { expect } from 'chai';
import fc from 'fast-check';
import { changeLinks } from '../../src/lib/slim/links.js';
import { createPlanner } from '../../src/lib/slim/plan.js';
import { restore } from '../../src/lib/slim/restore.js';
import { split } from '../../src/lib/slim/split.js';
import { decodeText } from '../../src/lib/text/encoding.js';

const RUNS = { seed: 5, numRuns: Number(process.env.SLIM_RUNS ?? 150) };
const SOURCE = 'CLAUDE.md';

const line = fc.constantFrom(
  ...['', '', '', '', '  ', '\t', '# Title', '## Tides', '## Tides', '### Café', '#### 部署', 'Setext', '===', '---'],
  ...[
    '- Never do this.',
    '- An item about the harbour and its many berths.',
    '  - nested',
    '1. Step',
    '2. Step',
    'Lead:',
  ],
  ...['A paragraph about the tide tables, long enough to be worth its place in a topic of its own.', '> quote'],
  ...['```', '~~~', '    indented', '| a | b |', '|---|---|', '<details>', '</details>', '<!--', '-->', '@docs/a.md'],
  ...['<!-- thrift:always -->', '<!-- thrift:on-demand -->', '<!-- thrift:cues a, b -->', '## More instructions'],
  ...['[a](./docs/a.md) [t](#tides) [r][ref]', '[ref]: docs/ref.md', '<img src="a.png">', 'trailing  ', 'é 🌊'],
);
const usualEnding = fc.constantFrom('\n', '\r\n', '\r');
const encodings = {
  utf8: (text) => Buffer.from(text),
  marked: (text) => Buffer.from(`\ufeff${text}`),
  utf16le: (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  utf16be: (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  windows: (text) => Buffer.from(text.replace(/[^\0-\xff]/g, '\x93'), 'latin1'),
  stray: (text) => Buffer.concat([Buffer.from(`ééé\n${text}`), Buffer.from([0xff]), Buffer.from(' é')]),
};
const file = fc
  .tuple(
    fc.array(fc.tuple(line, fc.option(usualEnding, { freq: 2 })), { minLength: 5, maxLength: 60, size: 'max' }),
    usualEnding,
    fc.boolean(),
    fc.constantFrom(...Object.values(encodings)),
    fc.constantFrom('', 'no final newline'),
  )
  .map(([lines, usual, isMixed, encode, tail]) =>
    encode(lines.map(([text, odd]) => text + ((isMixed && odd) || usual)).join('') + tail),
  );
const picks = fc.array(fc.constantFrom('move', 'move', 'keep', undefined), { minLength: 60, maxLength: 60 });

function slim(bytes, picked) {
  const planner = createPlanner(decodeText(bytes).text);
  const choices = planner().sections.flatMap(({ line }, at) => (picked[at] ? [[line, picked[at]]] : []));
  const plan = planner(new Map(choices));
  fc.pre(plan.topics.length > 0);
  const { core, topics, record } = split(SOURCE, bytes, plan);
  const texts = topics.map((topic) => ({ path: topic.path, text: decodeText(topic.bytes).text }));
  return { source: SOURCE, core: decodeText(core), topics: texts, origins: JSON.parse(JSON.stringify(record.origins)) };
}

const textLines = (text) =>
  text
    .split('\n')
    .filter((one) => one.trim() !== '')
    .map((one) => changeLinks(one, () => ''));

describe('slim, for any file and any choices', () => {
  it('loses no line', () => {
    const property = fc.property(file, picks, (bytes, picked) => {
      const { core, topics } = slim(bytes, picked);
      const written = [core, ...topics].flatMap(({ text }) => textLines(text));
      for (const original of textLines(decodeText(bytes).text)) {
        const at = written.indexOf(original);
        expect(at, original).to.be.at.least(0);
        written.splice(at, 1);
      }
    });
    fc.assert(property, RUNS);
  });

  it('is undone byte for byte', () => {
    const property = fc.property(file, picks, (bytes, picked) => {
      const whole = restore(slim(bytes, picked));
      expect(whole.bytes.toString('latin1')).to.equal(bytes.toString('latin1'));
      expect(whole.editedLines).to.equal(0);
    });
    fc.assert(property, RUNS);
  });

  it('changes nothing when run again', () => {
    const property = fc.property(file, picks, (bytes, picked) => {
      const first = slim(bytes, picked);
      const again = split(SOURCE, bytes, createPlanner(decodeText(bytes).text, { places: restore(first).places })());
      expect(decodeText(again.core).text).to.equal(first.core.text);
      expect(again.topics.map((topic) => decodeText(topic.bytes).text)).to.deep.equal(
        first.topics.map(({ text }) => text),
      );
    });
    fc.assert(property, RUNS);
  });

  it('brings back each line added to the core or a topic, once, beside all the others', () => {
    const additions = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.constantFrom('', '- ', '## ')), {
      minLength: 1,
      maxLength: 5,
    });
    const property = fc.property(file, picks, additions, (bytes, picked, added) => {
      const pieces = slim(bytes, picked);
      const files = [pieces.core, ...pieces.topics];
      const fresh = added.map(([which, where, mark], at) => {
        const lines = files[which % files.length].text.split('\n');
        lines.splice(where % lines.length, 0, `${mark}added ${at}`);
        files[which % files.length].text = lines.join('\n');
        return `${mark}added ${at}`;
      });
      const restored = textLines(decodeText(restore(pieces).bytes).text);
      expect(restored.filter((one) => fresh.includes(one))).to.have.members(fresh);
      expect(restored.filter((one) => !fresh.includes(one))).to.deep.equal(textLines(decodeText(bytes).text));
    });
    fc.assert(property, RUNS);
  });
});
