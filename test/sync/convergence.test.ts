import fs from 'node:fs';
import { expect } from 'chai';
import fc from 'fast-check';
import { nextUndo, undoRemoval } from '../../src/lib/memory/forget.js';
import { bareRepository, machine, resetRemote } from './machines.js';

const YEAR_MS = 365 * 24 * 3600 * 1000;
const SAID_EVERYWHERE = 'Said on several machines.';
const CHANGES = ['add', 'addTwin', 'edit', 'edit', 'replace', 'pin', 'tag', 'disable', 'forget', 'forget', 'undo'];
const MISHAPS = ['compact', 'compact', 'loseState', 'restore', 'restore', 'damage', 'resetRemote', 'resetRemote'];
const step = fc.record({
  at: fc.nat(2),
  kind: fc.constantFrom(...CHANGES, ...MISHAPS, ...Array(6).fill('sync')),
  pick: fc.nat(50),
});

/** Three homes, and what their owners may expect of them. */
class Trial {
  remote = bareRepository();
  homes = [0, YEAR_MS, -YEAR_MS].map((skewMs) => ({
    ...machine(this.remote, { skewMs }),
    copies: [],
    removedTexts: new Set(),
    erasedTexts: new Set(),
    isBehind: false,
  }));
  /** Every text that was written, and that nobody who saw it has changed or forgotten. */
  owed = new Set();
  forgottenIds = new Set();
  disabledIds = new Set();
  /** The ids and texts that a person asked to have back. */
  undone = new Set();

  play({ at, kind, pick }, number) {
    const home = this.homes[at];
    const records = home.records().filter(({ text }) => text !== SAID_EVERYWHERE);
    const old = records.sort((a, b) => a.text.localeCompare(b.text))[pick % records.length];
    this[old || !CHANGES.includes(kind) ? kind : 'add'](home, { old, pick, text: `Fact ${number}.` });
    home.copies.push(this.logOf(home));
  }

  logOf = (home) => (fs.existsSync(home.storePath) ? fs.readFileSync(home.storePath, 'utf8') : '');

  add = (home, { text }) => this.owed.add(home.remember(text).text);
  addTwin = (home) => this.add(home, { text: SAID_EVERYWHERE });
  pin = (home, { old }) => home.edit(old.id, { pinned: !old.pinned });
  tag = (home, { old, pick }) =>
    home.edit(old.id, { tags: [`tag${pick}`, ...(old.tags ?? []).filter((tag) => tag === 'sync-conflict')] });
  disable = (home, { old }) => this.disabledIds.add(home.edit(old.id, { disabled: true }).id);
  resetRemote = (_home, { pick }) => resetRemote(this.remote, pick % 4);

  edit(home, { old, text }) {
    this.removed(home, old);
    this.owed.add(home.edit(old.id, { text }).text);
  }

  replace(home, { old, text }) {
    this.removed(home, old);
    this.owed.add(home.remember(text, { replaces: old.id }).text);
    this.forgottenIds.add(old.id);
  }

  forget(home, { old }) {
    this.removed(home, old);
    this.forgottenIds.add(home.forget(old.id).id);
  }

  removed(home, { text, tags = [] }) {
    this.owed.delete(text);
    if (!tags.includes('sync-conflict')) home.removedTexts.add(text);
  }

  undo({ workspace }) {
    if (workspace.store.reversal(0).changes.length === 0) return;
    const { restored } = nextUndo(workspace);
    expect(undoRemoval(workspace)).to.deep.equal(restored);
    for (const { id, text } of restored) this.undone.add(id).add(text);
  }

  compact(home) {
    home.workspace.store.compact();
    home.erasedTexts = new Set([...home.removedTexts].filter((text) => !this.logOf(home).includes(text)));
  }

  /** The log and the state are never both lost, since the remote may go too and nothing would then be left. */
  loseState(home) {
    if (!home.isBehind) fs.rmSync(home.syncFolder, { recursive: true, force: true });
  }

  /** After a sync, since what only the log held is lost with it. */
  overwriteLog(home, change) {
    this.sync(home);
    fs.writeFileSync(home.storePath, change(this.logOf(home)));
    home.erasedTexts.clear();
    home.isBehind = true;
  }

  restore = (home, { pick }) => this.overwriteLog(home, () => home.copies[pick % home.copies.length] ?? '');

  damage(home, { pick }) {
    const cut = (line, at, lines) => (at === pick % lines.length ? line.slice(0, 9) : line);
    this.overwriteLog(home, (log) => log.split('\n').map(cut).join('\n'));
  }

  sync(home) {
    home.sync();
    home.isBehind = false;
    // A home that had not heard of the removal may have kept the text from a conflict, or undone its own removal.
    const lines = this.logOf(home).split('\n');
    const written = lines.filter((line) => !line.includes('sync-conflict')).join();
    for (const text of home.erasedTexts) if (!this.undone.has(text)) expect(written).not.to.include(text);
  }
}

describe('three homes whose clocks are a year apart', () => {
  it('end the same, lose no text and revive nothing, through restores, damage and resets of the remote', function () {
    const numRuns = Number(process.env.THRIFT_SYNC_RUNS ?? 6);
    this.timeout(numRuns * 40_000);
    const property = fc.property(fc.array(step, { minLength: 25, maxLength: 40 }), (steps) => {
      const trial = new Trial();
      const { homes, owed, forgottenIds, disabledIds, undone } = trial;
      for (const text of ['Fact one.', 'Fact two.']) trial.add(homes[0], { text });
      for (const at of [0, 1, 2]) trial.play({ at, kind: 'sync', pick: 0 }, 0);
      for (const [number, each] of steps.entries()) trial.play(each, number);
      for (const at of [0, 1, 2, 0, 1, 2]) trial.sync(homes[at]);

      const records = homes[0].records();
      const newcomer = machine(trial.remote);
      expect(newcomer.sync().sent).to.deep.equal({ added: 0, updated: 0, removed: 0 });
      for (const home of [...homes, newcomer]) expect(home.records()).to.deep.equal(records);
      expect(records.map(({ text }) => text)).to.include.members([...owed]);
      const unasked = records.filter(({ id }) => !undone.has(id));
      expect(unasked.filter(({ id }) => forgottenIds.has(id))).to.deep.equal([]);
      const isRemoved = ({ id, text }) => disabledIds.has(id) || homes.some((home) => home.removedTexts.has(text));
      expect(unasked.filter((record) => !record.disabled && isRemoved(record))).to.deep.equal([]);
    });
    fc.assert(property, { seed: Number(process.env.THRIFT_SYNC_SEED ?? 17), numRuns, endOnFailure: true });
  });
});
