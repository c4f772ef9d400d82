import fs from 'node:fs';
import { expect } from 'chai';
import fc from 'fast-check';
import { DAY, jsonLines, NOON, panelOn, receipt } from './support.js';

const many = (count) => Array.from({ length: count }, (_, n) => receipt({ at: NOON + n }));

function overwrite(file, position, text) {
  const descriptor = fs.openSync(file, 'r+');
  fs.writeSync(descriptor, text, position);
  fs.closeSync(descriptor);
}

const baselineAt = (file, from = 0) => fs.readFileSync(file).indexOf('1000,', from);

describe("the meter's summary", () => {
  it('agrees with a plain scan, wherever appends are cut and from whatever time', () => {
    const { panel, meterPath } = panelOn();
    const row = fc.record({
      at: fc.integer({ min: NOON - 3 * DAY, max: NOON }),
      agentId: fc.constantFrom('dev', 'qa', '测试'),
      baselineTokens: fc.nat(5000),
      injectedTokens: fc.nat(500),
      netTokens: fc.integer({ min: -500, max: 500 }),
    });
    const cuts = fc.array(fc.integer({ min: 1, max: 400 }), { maxLength: 4 });
    const property = fc.property(
      fc.array(row),
      cuts,
      fc.integer({ min: NOON - 4 * DAY, max: NOON }),
      (rows, sizes, since) => {
        fs.writeFileSync(meterPath, '');
        let rest = Buffer.from(jsonLines(rows));
        for (const size of [...sizes, rest.length]) {
          fs.appendFileSync(meterPath, rest.subarray(0, size));
          rest = rest.subarray(size);
          panel.summary();
        }
        for (const from of [0, since]) {
          const counted = rows.filter(({ at }) => at >= from);
          const total = (field) => counted.reduce((sum, each) => sum + each[field], 0);
          expect(panel.summary({ since: from })).to.deep.include({
            runs: counted.length,
            baselineTokens: total('baselineTokens'),
            injectedTokens: total('injectedTokens'),
            netSavedTokens: total('netTokens'),
            warnings: [],
          });
        }
      },
    );
    fc.assert(property, { seed: 7, numRuns: 30 });
  });

  const changes = {
    deleted: [(file) => fs.rmSync(file), 0],
    truncated: [(file) => fs.truncateSync(file, jsonLines(many(10)).length), 10_000],
    'replaced by a longer one': [
      (file) => {
        fs.writeFileSync(`${file}.new`, jsonLines(many(6000)).replaceAll('1000,', '2000,'));
        fs.renameSync(`${file}.new`, file);
      },
      12_000_000,
    ],
    'edited in place': [(file) => overwrite(file, baselineAt(file), '9'), 5_008_000],
    'edited in place, then appended to': [
      (file) => {
        overwrite(file, baselineAt(file), '9');
        fs.appendFileSync(file, jsonLines(many(1)));
      },
      5_009_000,
    ],
  };
  for (const [name, [change, baselineTokens]] of Object.entries(changes)) {
    it(`notices a meter that was ${name}`, () => {
      const { panel, open, meterPath } = panelOn({ rows: many(5000) });
      expect(panel.summary().baselineTokens).to.equal(5_000_000);
      change(meterPath);
      expect(open().summary().baselineTokens).to.equal(baselineTokens);
      expect(panel.summary().baselineTokens).to.equal(baselineTokens);
    });
  }

  it('finds an edit deep in a large meter that keeps growing, within a few refreshes', () => {
    const { panel, meterPath, addRows } = panelOn({ rows: many(60_000) });
    panel.summary();
    overwrite(meterPath, baselineAt(meterPath, 6_000_000), '9');
    const surplus = [1, 2].map((added) => {
      addRows(many(1));
      return panel.summary().baselineTokens - (60_000 + added) * 1000;
    });
    expect(surplus.at(-1)).to.equal(8000);
  });

  it('is disposable: deleted, garbled or unwritable, it gives the same figures', () => {
    const { open, meterPath } = panelOn({ rows: many(20) });
    const file = `${meterPath}.summary`;
    const faults = [
      () => fs.rmSync(file),
      () => fs.writeFileSync(file, 'not a database, but long enough to look like one'.repeat(50)),
      () => fs.truncateSync(file, 5000),
      () => {
        fs.rmSync(file);
        fs.mkdirSync(file);
      },
    ];
    const expected = open().summary();
    for (const fault of faults) {
      fault();
      expect(open().summary()).to.deep.equal(expected);
    }
  });

  it('reads a meter however it was saved', () => {
    const text = jsonLines(many(3).map((row) => ({ ...row, contextId: 'sessão' })));
    const forms = [
      `\ufeff${text}`,
      text.replaceAll('\n', '\r\n'),
      text.trim(),
      Buffer.from(`\ufeff${text}`, 'utf16le'),
    ];
    const { panel, meterPath } = panelOn();
    for (const form of forms) {
      fs.writeFileSync(meterPath, form);
      expect(panel.summary()).to.deep.include({ runs: 3, warnings: [] });
      expect(panel.history.timeline('sessão', { offset: 0, limit: 9 }).total).to.equal(3);
    }
  });

  it('skips and counts what is no row, but keeps a row glued to a torn one', () => {
    const { panel, meterPath } = panelOn();
    const odd = [receipt({ at: 1e300 }), receipt({ baselineTokens: '9' }), null];
    fs.writeFileSync(meterPath, `{"at":17,"agen${jsonLines([receipt(), ...odd])}\n{"at":18`);
    expect(panel.summary()).to.deep.include({ runs: 2, warnings: [`Skipped 4 unreadable lines in ${meterPath}.`] });
    expect(panel.trend()[0].day).to.equal('1970-01-01');
  });
});
