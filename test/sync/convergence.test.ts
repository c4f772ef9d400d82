import fs from 'node:fs';
import { expect } from 'chai';
import fc from 'fast-check';
import { bareRepository, machine } from './machines.js';

const YEAR_MS = 365 * 24 * 3600 * 1000;
const KINDS = [
  'add',
  'edit',
  'edit',
  'replace',
  'pin',
  'tag',
  'forget',
  'sync',
  'sync',
  'sync',
  'compact',
  'loseState',
];
const step = fc.record({ at: fc.nat(2), kind: fc.constantFrom(...KINDS), pick: fc.nat(20) });

function play(steps) {
  const remote = bareRepository();
  const homes = [0, YEAR_MS, -YEAR_MS].map((skewMs) => machine(remote, { skewMs }));
  /** Every text that was written, and that nobody who saw it has changed or forgotten. */
  const owed = new Set(['Fact one.', 'Fact two.']);
  const forgotten = new Set();
  for (const text of owed) homes[0].remember(text);
  for (const home of homes) home.sync();

  for (const [number, { at, kind, pick }] of steps.entries()) {
    const home = homes[at];
    const records = home.records().sort((a, b) => a.text.localeCompare(b.text));
    const old = records[pick % records.length];
    const text = `Fact ${number}.`;
    if (kind === 'sync') home.sync();
    else if (kind === 'compact') home.workspace.store.compact();
    else if (kind === 'loseState') fs.rmSync(`${home.syncFolder}/state`, { force: true });
    else if (kind === 'add' || !old) owed.add(home.remember(text).text);
    else if (kind === 'pin') home.edit(old.id, { pinned: !old.pinned });
    else if (kind === 'tag') home.edit(old.id, { tags: [`tag${number}`] });
    else {
      owed.delete(old.text);
      if (kind === 'forget') home.forget(old.id);
      else owed.add((kind === 'edit' ? home.edit(old.id, { text }) : home.remember(text, { replaces: old.id })).text);
      if (kind !== 'edit' && !old.disabled) forgotten.add(old.id);
    }
  }
  for (const at of [0, 1, 2, 0, 1]) homes[at].sync();
  return { homes, owed, forgotten, newcomer: machine(remote) };
}

describe('three homes whose clocks are a year apart', () => {
  it('end the same, lose no text and revive nothing, whatever each did and whenever it synced', function () {
    const numRuns = Number(process.env.THRIFT_SYNC_RUNS ?? 6);
    this.timeout(numRuns * 20_000);
    const property = fc.property(fc.array(step, { minLength: 20, maxLength: 40 }), (steps) => {
      const { homes, owed, forgotten, newcomer } = play(steps);
      const records = homes[0].records();
      expect(newcomer.sync().sent).to.deep.equal({ added: 0, updated: 0, removed: 0 });
      for (const home of [...homes, newcomer]) expect(home.records()).to.deep.equal(records);
      expect(records.map(({ text }) => text)).to.include.members([...owed]);
      expect(records.filter(({ id }) => forgotten.has(id))).to.deep.equal([]);
    });
    fc.assert(property, { seed: 17, numRuns, endOnFailure: true });
  });
});
