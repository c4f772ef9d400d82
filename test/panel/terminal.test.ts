import { PassThrough } from 'node:stream';
import { expect } from 'chai';
import fc from 'fast-check';
import { Screen } from '../../src/lib/panel/tui/screen.js';
import { padded, widthOf, wrap } from '../../src/lib/panel/tui/text.js';
import { chartLines } from '../../src/lib/panel/tui/views/chart.js';
import { printable } from '../../src/lib/text/display.js';

const plain = (lines) =>
  lines.map((line) =>
    line
      .map(({ text }) => text)
      .join('')
      .trimEnd(),
  );
const anyText = fc.string({
  unit: fc.constantFrom('a', 'word', ' ', '\n', '测', '👩‍👩‍👧', 'e\u0301', '\x1b'),
  maxLength: 60,
});

describe('text in a terminal', () => {
  it('wraps within any width and loses nothing but spaces', () => {
    const property = fc.property(anyText, fc.integer({ min: 2, max: 30 }), (text, width) => {
      const rows = plain(wrap(text, width));
      expect(Math.max(...rows.map(widthOf))).to.be.at.most(width);
      expect(rows.join('').replace(/\s/g, '')).to.equal(printable(text).normalize().replace(/\s/g, ''));
      expect(widthOf(padded(text, width))).to.equal(width);
    });
    fc.assert(property, { seed: 7, numRuns: 300 });
  });

  it("keeps a paragraph's indentation and blank lines, and starts no other row with a space", () => {
    expect(plain(wrap('  - one two three\r\n\r\nfour', 7))).to.deep.equal(['  - one', 'two', 'three', '', 'four']);
  });

  it('charts savings up and losses down on one scale', () => {
    const bars = [2000, 500, -1000].map((amount, n) => ({ label: `Mar ${n + 1}`, amount }));
    expect(plain(chartLines(bars, 40, 4))).to.deep.equal([
      '   2k ┤████',
      '    0 ┤████ ▄▄▄▄',
      '  -1k ┤          ████',
      '       Mar 1    Mar 3',
    ]);
  });
});

describe('the screen', () => {
  it('repaints only changed rows, and gives the terminal back once', () => {
    const terminal = Object.assign(new PassThrough({ encoding: 'utf8' }), { columns: 20, rows: 2 });
    const screen = new Screen(terminal);
    screen.write('same\nold');
    expect(terminal.read()).to.contain('\x1b[?1049h').and.contain('same');
    screen.write('same\nnew');
    expect(terminal.read()).to.equal('\x1b[2;1H\x1b[2Knew');
    screen.restore();
    screen.restore();
    screen.write('late');
    expect(terminal.read()).to.equal('\x1b[?7h\x1b[?25h\x1b[?2004l\x1b[?1049l');
  });
});
