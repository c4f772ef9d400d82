import { expect } from 'chai';
import fc from 'fast-check';
import { cutIntoPieces } from '../../src/lib/memory/sources/cut.js';

const LINES = [
  ...[
    '',
    '',
    '# Title',
    '## Part',
    'Setext',
    '===',
    '---',
    'Plain sentence.',
    'Run this:',
    '- item',
    '  - nested',
    '1. step',
    '> quote',
  ],
  ...[
    '```sh',
    '```',
    '~~~',
    '    indented',
    '| a | b |',
    '|---|---|',
    '| 1 | 2 |',
    '<rules>',
    '</rules>',
    '<!-- note -->',
    '<!--',
    '-->',
  ],
  ...[
    '[ref]: ./x.md',
    '-',
    `- ${'A long item. '.repeat(40)}`,
    'A very long sentence. '.repeat(90),
    '\t- tabbed',
    '<div>text</div>',
  ],
];

describe('cutIntoPieces', () => {
  it('loses no line and repeats none, whatever the Markdown', () => {
    const property = fc.property(fc.array(fc.constantFrom(...LINES), { maxLength: 40, size: 'max' }), (picked) => {
      const lines = ['Start.', ...picked];
      const pieces = cutIntoPieces(lines.join('\n'));
      const shown = pieces.map(
        ({ heading, isFirstInSection, text }) => `${isFirstInSection ? (heading?.text ?? '') : ''}${text}`,
      );
      expect(shown.join('').replace(/\s/g, '')).to.equal(lines.join('').replace(/\s/g, ''));
      for (const { text, from, to } of pieces) expect(lines.slice(from - 1, to).join('\n')).to.contain(text);
    });
    fc.assert(property, { seed: 5, numRuns: 1500 });
  });

  it('cuts one huge paragraph, with or without sentences, into pieces that fit a small budget', () => {
    for (const text of [
      'It goes on and on. '.repeat(3000),
      'word '.repeat(10_000),
      '很长的句子。'.repeat(5000),
      '😀'.repeat(9001),
    ]) {
      const pieces = cutIntoPieces(`x${text}`).map((piece) => piece.text);
      expect(pieces.join('')).to.equal(`x${text}`);
      expect(pieces.every((piece) => piece.length <= 1200 && piece.isWellFormed())).to.equal(true);
    }
  });

  it('reopens and closes the fence of a long code block in each of its pieces', () => {
    const pieces = cutIntoPieces(
      `Seed the data:\n\n\`\`\`sql\n${'INSERT INTO shops VALUES (1);\n'.repeat(120)}\`\`\`\n`,
    );
    expect(pieces.length).to.be.above(2);
    for (const { lead, text, tail } of pieces) {
      expect([lead?.text, text, tail].filter(Boolean).join('\n')).to.match(
        /^Seed the data:\s+```sql\nINSERT[^`]+\n```$/,
      );
    }
  });
});
