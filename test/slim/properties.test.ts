import { expect } from 'chai';
import fc from 'fast-check';
import { changeLinks } from '../../src/lib/slim/layout/links.js';
import { createPlanner } from '../../src/lib/slim/planner.js';
import { split } from '../../src/lib/slim/split.js';
import { decodeAsRecorded } from '../../src/lib/slim/state.js';
import { readOutline } from '../../src/lib/slim/structure/outline.js';
import { existingSlimOf, wholeOf } from '../../src/lib/slim/whole.js';
import { decodeText } from '../../src/lib/text/encoding.js';
import { findIndex } from '../../src/lib/topics/topic-index.js';

const RUNS = { seed: 5, numRuns: Number(process.env.SLIM_RUNS ?? 150) };
const site = { source: 'CLAUDE.md', folder: '.', slimFolder: '.thrift' };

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

/** Only a file with a stray byte may be refused. */
function splitUnlessRefused(bytes, draft) {
  try {
    return split(site, { ...decodeText(bytes), bytes }, draft);
  } catch (error) {
    fc.pre(error.code !== 'damaged_text' || !bytes.includes('ééé\n'));
    throw error;
  }
}

/** The state of a file once the draft is written. */
function written(bytes, draft) {
  fc.pre(draft.topics.length > 0);
  const output = splitUnlessRefused(bytes, draft);
  const record = JSON.parse(JSON.stringify(output.record));
  const core = decodeAsRecorded(output.core, record.encoding);
  const topics = output.topics.map((topic) => ({ path: topic.path, text: decodeText(topic.bytes).text }));
  return {
    ...site,
    bytes: output.core,
    core,
    topics,
    record,
    isSlimmed: true,
    index: findIndex(core.text.split('\n')),
  };
}

function slim(bytes, picked) {
  const planner = createPlanner(readOutline(decodeText(bytes).text), { site });
  const choices = planner().sections.flatMap(({ line }, at) => (picked[at] ? [[line, picked[at]]] : []));
  return written(bytes, planner(new Map(choices)));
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
      const lines = [core, ...topics].flatMap(({ text }) => textLines(text));
      for (const original of textLines(decodeText(bytes).text)) {
        const at = lines.indexOf(original);
        expect(at, original).to.be.at.least(0);
        lines.splice(at, 1);
      }
    });
    fc.assert(property, RUNS);
  });

  it('is undone byte for byte', () => {
    const property = fc.property(file, picks, (bytes, picked) => {
      const whole = wholeOf(slim(bytes, picked));
      expect(whole.bytes.toString('latin1')).to.equal(bytes.toString('latin1'));
      expect(whole.editedLines).to.equal(0);
    });
    fc.assert(property, RUNS);
  });
});

/** Sections of items and paragraphs, each line different, with a topic or none for each of those. */
const planned = fc
  .array(
    fc.record({
      level: fc.integer({ min: 2, max: 4 }),
      isTight: fc.boolean(),
      blocks: fc.array(fc.tuple(fc.boolean(), fc.constantFrom(undefined, undefined, 'a', 'b', 'c')), { maxLength: 5 }),
    }),
    { minLength: 2, maxLength: 8 },
  )
  .map((sections) => {
    const lines = ['# Title'];
    const ranges = { a: [], b: [], c: [] };
    for (const { level, isTight, blocks } of sections) {
      lines.push('', `${'#'.repeat(level)} Heading ${lines.length}`);
      for (const [at, [isItem, topic]] of blocks.entries()) {
        if (!isTight || !isItem || blocks[at - 1]?.[0] === false) lines.push('');
        lines.push(`${isItem ? '- ' : ''}Rule ${lines.length} holds.`);
        ranges[topic]?.push({ from: lines.length, to: lines.length });
      }
    }
    const text = `${lines.join('\n')}\n`;
    const given = Object.entries(ranges).map(([name, own]) => ({ name, ranges: own, when: name }));
    return { text, given };
  });

/** Each rule with the heading that it stands under. */
const placesIn = (text) => {
  const { lines, sectionAt } = readOutline(text);
  return lines.flatMap((one, at) => (one.includes('Rule') ? `${sectionAt[at + 1].title}: ${one}` : []));
};

describe('slim, for any plan', () => {
  it('is undone by structure alone, and changes nothing when run again', () => {
    const property = fc.property(planned, ({ text, given }) => {
      const state = written(Buffer.from(text), createPlanner(readOutline(text), { site, given })());
      const whole = wholeOf({ ...state, record: undefined });
      expect(whole.text).to.equal(text);
      const again = createPlanner(readOutline(text), { site, existing: existingSlimOf(state, whole) })();
      expect([again.core, ...again.layout.topics.map((topic) => topic.text)]).to.deep.equal(
        [state.core, ...state.topics].map((part) => part.text),
      );
    });
    fc.assert(property, RUNS);
  });

  it('brings every rule back under its heading, however many are reworded, added or deleted', () => {
    const edits = fc.array(fc.constantFrom('none', 'none', 'reword', 'add', 'delete'), {
      minLength: 120,
      maxLength: 120,
    });
    const property = fc.property(planned, edits, ({ text, given }, kinds) => {
      const change = (some) =>
        some.replace(/^(- )?Rule (\d+) holds\.\n/gm, (line, mark = '', number) => {
          const added = `${line}${mark ? '  - ' : ''}Rule ${number} goes on.\n`;
          return { none: line, reword: line.replace('holds', 'stands'), add: added, delete: '' }[kinds[number]];
        });
      const state = written(Buffer.from(text), createPlanner(readOutline(text), { site, given })());
      for (const part of [state.core, ...state.topics]) part.text = change(part.text);
      expect(placesIn(wholeOf(state).text), wholeOf(state).text).to.have.members(placesIn(change(text)));
    });
    fc.assert(property, RUNS);
  });
});
