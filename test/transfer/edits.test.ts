import path from 'node:path';
import { expect } from 'chai';
import { writeFiles } from '../support/sandbox.js';
import { createPerson, reasonsOf, SHARED } from './person.js';

const paidOn = (day) => `Tips are paid out on ${day}.`;
const withoutSums = (text) => text.replace(/,"sum":"[^"]*"/g, '');
const change = (person, id, patch) => person.workspace.store.update(id, () => patch, Date.now());

function owner(file = SHARED, form = (text) => text) {
  const me = createPerson();
  const { id } = me.remember(paidOn('Fridays'));
  me.export(file);
  me.write({ [file]: form(me.read(file)) });
  const edit = (day) => me.write({ [file]: me.read(file).replace('Fridays', day) });
  const teammateRecalls = () =>
    createPerson({ [SHARED]: me.read(SHARED) })
      .texts('tips')
      .join('\n');
  return { me, id, edit, teammateRecalls };
}

describe('exporting over an edit by hand', () => {
  for (const [kind, file, form] of [
    ['Markdown', SHARED, undefined],
    ['Markdown without sums', SHARED, withoutSums],
    ['JSONL', 'b.jsonl', undefined],
  ]) {
    it(`keeps the words in ${kind} when the owner only added a tag`, () => {
      const { me, edit } = owner(file, form);
      edit('Mondays');
      me.remember(paidOn('Fridays'), { tags: ['pay'] });
      expect(me.export(file).warnings.join()).to.match(/edit stays.*Mondays/);
      expect(me.read(file)).to.include('Mondays').and.include('"pay"').and.not.include('Fridays');
      me.import(file);
      expect(me.stored()).to.deep.equal([paidOn('Mondays')]);
    });

    it(`keeps both texts in ${kind} when the owner changed it too`, () => {
      const { me, id, edit } = owner(file, form);
      edit('Mondays');
      change(me, id, { text: paidOn('Sundays') });
      expect(me.export(file).warnings.join()).to.match(/two versions.*Mondays/);
      expect(me.read(file)).to.include('Mondays').and.include('Sundays');
      expect(me.export(file)).to.deep.include({ updated: 0, warnings: [] });
    });

    it(`keeps the words in ${kind} when the owner forgot the memory`, () => {
      const { me, id, edit } = owner(file, form);
      edit('Mondays');
      me.forget(id);
      expect(me.export(file).warnings.join()).to.match(/withdrawn.*Mondays/);
      expect(me.read(file)).to.include('Mondays');
    });

    it(`replaces the owner's own earlier text in ${kind} without a word`, () => {
      const { me, id } = owner(file, form);
      change(me, id, { text: paidOn('Sundays') });
      expect(me.export(file)).to.deep.include({ updated: 1, warnings: [] });
      expect(me.read(file)).to.not.include('Fridays');
    });
  }

  it('tells an edit from rewrapping, also after a compaction', () => {
    for (const [day, warnings] of [
      ['\n  Fridays', 0],
      ['Mondays', 1],
    ]) {
      const { me, id, edit } = owner();
      edit(day);
      me.forget(id);
      me.workspace.store.compact();
      expect(me.export(SHARED).warnings).to.have.length(warnings);
    }
  });

  it('imports an edit although the owner has tagged the memory since, and may then withdraw it', () => {
    const { me, id, edit } = owner();
    edit('Mondays');
    me.remember(paidOn('Fridays'), { tags: ['pay'] });
    me.import(SHARED);
    expect(me.records()[0]).to.deep.include({ text: paidOn('Mondays'), tags: ['pay'] });
    me.forget(id);
    expect(me.export(SHARED)).to.deep.include({ removed: 1, warnings: [] });
  });

  it('lets a teammate replace an edited item', () => {
    const { me, id, edit } = owner();
    edit('Mondays');
    const bob = createPerson({ [SHARED]: me.read(SHARED) });
    bob.remember(paidOn('Sundays'), { replaces: id });
    bob.export(SHARED);
    expect(bob.read(SHARED)).to.not.include('Mondays');
  });

  it('keeps both sides of a conflict in one item, for recall, import and export', () => {
    const { me, edit, teammateRecalls } = owner();
    const commit = () => me.git(['add', '.']) + me.git(['commit', '-qm', 'share']);
    commit();
    for (const day of ['Mondays', 'Sundays']) {
      me.git(['checkout', '-qb', day, 'master']);
      edit(day);
      commit();
    }
    expect(() => me.git(['merge', 'Mondays'])).to.throw();
    expect(teammateRecalls()).to.include('Mondays').and.include('Sundays');
    const bob = createPerson({ [SHARED]: me.read(SHARED) });
    expect(bob.import(SHARED).added).to.equal(2);
    expect(me.export(SHARED).warnings.join()).to.include('two versions');
    expect(me.read(SHARED)).to.not.include('<<<');
    expect(teammateRecalls()).to.include('Mondays').and.include('Sundays');
  });

  it('keeps an item that was copied with its comment and changed', () => {
    const { me, teammateRecalls } = owner();
    const text = me.read(SHARED);
    me.write({ [SHARED]: text + text.slice(text.indexOf('- Tips')).replace('Fridays', 'holidays') });
    me.export(SHARED);
    expect(teammateRecalls()).to.include('Fridays').and.include('holidays');
  });
});

describe('what an export passes on', () => {
  it('takes a disabled memory from the team, until it is enabled', () => {
    const { me, id, teammateRecalls } = owner();
    change(me, id, { disabled: true });
    expect(me.export(SHARED).removed).to.equal(1);
    expect(teammateRecalls()).to.equal('');
    change(me, id, { disabled: false });
    me.export(SHARED);
    expect(teammateRecalls()).to.equal(paidOn('Fridays'));
  });

  it('passes on an expiry, and leaves the memory out once it has expired', () => {
    const { me, id } = owner('a.md');
    const laptop = createPerson();
    laptop.import(path.join(me.project, 'a.md'));
    const expiresAt = Date.now() + 3_600_000;
    change(me, id, { expiresAt });
    me.export('a.md');
    laptop.import(path.join(me.project, 'a.md'));
    expect(laptop.records()[0]).to.include({ expiresAt });
    change(me, id, { expiresAt: 1 });
    expect(reasonsOf(me.export('a.md'))).to.deep.equal([`${id.slice(0, 8)} expired`]);
    expect(me.read('a.md')).to.not.include(id);
  });

  for (const pinned of [true, false]) {
    it(`keeps ${pinned ? 'an unpin' : 'a pin'} made after the clock went back`, () => {
      const me = createPerson();
      const record = { id: 'aaaa1111', scope: 'org', text: 'Tips are untaxed.', pinned, createdAt: 4102444800000 };
      writeFiles(me.thriftHome, { 'memories.jsonl': `${JSON.stringify({ op: 'put', record })}\n` });
      me.export('b.md', { scope: 'org' });
      change(me, record.id, { pinned: !pinned });
      expect(me.export('b.md', { scope: 'org' }).updated).to.equal(1);
      me.import('b.md');
      expect(me.records()[0].pinned).to.equal(!pinned);
    });
  }

  for (const [first, second] of [
    ['a.md', 'a.md'],
    ['a.md', 'b.md'],
    ['a.jsonl', 'a.jsonl'],
    ['a.jsonl', 'b.jsonl'],
  ]) {
    it(`forgets on a second machine what the first forgot between ${first} and ${second}`, () => {
      const { me, id } = owner(first);
      const laptop = createPerson();
      laptop.remember('Only here.');
      laptop.import(path.join(me.project, first));
      me.forget(id);
      me.export(second);
      expect(me.read(second)).to.not.include('Tips');

      const file = path.join(me.project, second);
      expect(reasonsOf(laptop.export(file))).to.deep.equal([`${id.slice(0, 8)} forgotten-elsewhere`]);
      expect(laptop.import(file).removed).to.equal(1);
      expect(laptop.stored()).to.deep.equal(['Only here.']);
    });
  }

  it('exports again what was forgotten and brought back', () => {
    const { me, id } = owner('a.md');
    const [record] = me.records();
    me.forget(id);
    me.export('a.md');
    me.workspace.store.write(() => ({ changes: [{ op: 'put', record }], result: undefined }));
    expect(me.export('a.md').added).to.equal(1);
    expect(me.read('a.md')).to.not.include('thrift:forgotten');
  });

  it('does not forget for a teammate what one only hid from oneself', () => {
    const { me, id } = owner();
    const bob = createPerson({ [SHARED]: me.read(SHARED) });
    bob.forget(id);
    expect(bob.export().text).to.not.include(id);
  });
});
