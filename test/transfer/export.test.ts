import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { fixturePath } from '../support/sandbox.js';
import { referenceTokens } from '../support/tokens.js';
import { countsOf, createPerson, reasonsOf, SHARED } from './person.js';

const CENTS = 'Money is stored as integer cents.';
const FRIDAY = 'Never deploy on a Friday.';

/** Ann has shared two memories, and Bob has pulled them. */
function team() {
  const [ann, bob] = [createPerson(), createPerson()];
  const cents = ann.remember(CENTS, { tags: ['billing'], cues: 'price' });
  const friday = ann.remember(FRIDAY);
  ann.export('.thrift');
  const pull = (to, from) => to.write({ [SHARED]: from.read(SHARED) });
  pull(bob, ann);
  return { ann, bob, cents, friday, pull };
}

describe('exporting', () => {
  for (const name of ['all.md', 'all.jsonl']) {
    it(`writes ${name} so that import reads it back whole`, () => {
      const [me, later] = [createPerson(), createPerson()];
      me.import(fixturePath('thrift-memory-0.0.7', 'memories.jsonl'));
      me.remember('Steps:\n\n- one\n  ```\n  <!-- thrift:memory {"id":"x"} -->', {
        tags: ['a --> b'],
        cues: 'c',
        pinned: true,
      });
      me.export(name, { scope: 'all' });
      later.import(path.join(me.project, name));
      expect(later.records()).to.have.length(10).and.deep.equal(me.records());
      expect(countsOf(me.import(name))).to.deep.equal([0, 0, 10, 0]);
    });
  }

  it("takes only this project's memories, without its path, and lets another project import them", async () => {
    const me = createPerson();
    me.remember(CENTS);
    me.remember(FRIDAY, { scope: 'org' });
    const { stdout } = await me.run(['export', '--format', 'jsonl']);
    expect(stdout).to.include(CENTS).and.not.include(FRIDAY).and.not.include(me.project);

    const other = path.join(me.root, 'other');
    me.git(['init', '--quiet', other]);
    fs.writeFileSync(path.join(other, 'saved'), stdout);
    expect(await me.json(['import', 'saved'], { cwd: other })).to.include({ added: 1 });
    expect(me.stored()).to.deep.equal([CENTS, FRIDAY, CENTS]);
  });

  it('never overwrites another file, the store or a later format, or follows .thrift out of the project', () => {
    const me = createPerson({ 'README.md': '# Mine\n', 'a.json': '{}', 'new.md': '<!-- thrift:export 2 -->\n' });
    me.remember(CENTS);
    for (const name of ['README.md', 'a.json']) expect(() => me.export(name)).to.throw(/not an export/);
    expect(() => me.export(me.storePath)).to.throw(/store itself/);
    expect(() => me.export('new.md')).to.throw(/later Thrift/);
    fs.symlinkSync(me.home, path.join(me.project, '.thrift'));
    expect(() => me.export('.thrift')).to.throw(/leads out/);
  });
});

describe('sharing through .thrift', () => {
  it("lets a teammate recall a memory by its words, cues, tags and pin, and nothing of the file's frame", () => {
    const { ann, bob, cents, pull } = team();
    expect(bob.recall('price').memories).to.have.length(1);
    expect(bob.recall('price').memories[0]).to.include({ id: cents.id, text: CENTS });
    expect(bob.texts(undefined, { tags: ['billing'] })).to.deep.equal([CENTS]);
    expect(bob.texts()).to.have.members([CENTS, FRIDAY]);
    ann.remember(FRIDAY, { pinned: true });
    expect(ann.export('.thrift').updated).to.equal(1);
    pull(bob, ann);
    expect(bob.texts('zebra')).to.deep.equal([FRIDAY]);
  });

  it('counts each memory once in the baseline, as the store changes under a settled file', () => {
    const { ann, bob, friday } = team();
    for (const person of [ann, bob]) {
      fs.utimesSync(path.join(person.project, SHARED), 1000, 1000);
      person.remember('x');
      const baseline = () => person.recall(undefined).receipt.baselineTokens - 1;
      expect(baseline()).to.equal(referenceTokens(CENTS) + referenceTokens(FRIDAY));
      person.forget(friday.id);
      expect(baseline()).to.equal(referenceTokens(CENTS));
    }
  });

  it('does not bring back what its owner forgot or replaced, and takes it out at the next export', () => {
    const { ann, cents, friday } = team();
    ann.forget(friday.id);
    ann.remember('Money is a decimal.', { replaces: cents.id });
    ann.workspace.store.compact();
    expect(reasonsOf(ann.import(SHARED))).to.deep.equal(['memories.md forgotten', 'memories.md forgotten']);
    expect(ann.texts()).to.deep.equal(['Money is a decimal.']);
    expect(ann.export('.thrift')).to.include({ added: 1, removed: 2, memories: 1 });
  });

  for (const imported of [false, true]) {
    it(`lets a teammate forget one for themselves only${imported ? ', after importing it' : ''}`, () => {
      const { bob, friday } = team();
      if (imported) bob.import('.thrift');
      expect(bob.forget(friday.id.slice(0, 8))).to.deep.equal({ id: friday.id, text: FRIDAY, sharedIn: SHARED });
      bob.workspace.store.compact();
      bob.import('.thrift');
      expect(bob.texts()).to.deep.equal([CENTS]);
      expect(() => bob.forget(friday.id)).to.throw(/No stored memory/);
      expect(bob.export('.thrift')).to.include({ removed: 0, memories: 2 });
    });
  }

  for (const imported of [false, true]) {
    it(`keeps out a memory that a teammate replaced${imported ? ' after importing it' : ''}`, () => {
      const { ann, bob, cents, pull } = team();
      if (imported) bob.import('.thrift');
      const first = bob.remember('Money is stored as decimals.', { replaces: cents.id.slice(0, 8) });
      expect(first).to.deep.include({ scope: 'project', tags: ['billing'], replaced: cents.id });
      const { text } = bob.remember('Money is stored as strings.', { replaces: first.id });
      expect(bob.texts('money')).to.deep.equal([text]);
      expect(bob.export('.thrift')).to.include({ added: 1, removed: 1 });
      pull(ann, bob);
      expect(ann.export('.thrift').skipped).to.deep.equal([{ path: cents.id.slice(0, 8), reason: 'replaced' }]);
      expect(ann.read(SHARED)).to.contain(text).and.not.contain(CENTS);
    });
  }

  it('does not put back a memory that its owner withdrew', () => {
    const { ann, bob, friday, pull } = team();
    bob.import('.thrift');
    ann.forget(friday.id);
    ann.export('.thrift');
    pull(bob, ann);
    expect(bob.export('.thrift').memories).to.equal(1);
    expect(bob.import('.thrift').removed).to.equal(1);
  });

  it("keeps teammates' memories, hand edits and line ends when exporting again", () => {
    const { ann, bob, pull } = team();
    bob.write({ [SHARED]: `${bob.read(SHARED).replace('Friday', 'Monday')}- By hand.\n`.replaceAll('\n', '\r\n') });
    const before = bob.read(SHARED).split('\r\n');
    bob.remember('Logs are JSON.');
    bob.remember(CENTS);
    expect(bob.export('.thrift')).to.include({ added: 1, memories: 3 });
    expect(bob.read(SHARED).split('\r\n'))
      .to.include.members(before)
      .and.have.length(before.length + 2);
    expect(bob.recall('hand').text).to.include('- By hand.');

    pull(ann, bob);
    ann.export('.thrift');
    expect(ann.read(SHARED)).to.equal(bob.read(SHARED));
    expect(ann.import('.thrift').updated).to.equal(1);
    expect(ann.stored()).to.include('Never deploy on a Monday.');
  });

  it('reads both sides of a git conflict, and resolves it at the next export', () => {
    const me = createPerson();
    const texts = ['Build:\n```\nmake\n```\nthen\nwait\nfor\nit', 'Test:\n```\nmake\n```\nthen\nwait\nfor\nit\nagain'];
    const commit = () => me.git(['add', '.']) + me.git(['commit', '-qm', 'share']);
    me.export('.thrift');
    commit();
    for (const [at, text] of texts.entries()) {
      const author = createPerson();
      author.remember(text);
      author.export('.thrift');
      me.git(['checkout', '-qb', `side${at}`, at === 0 ? 'HEAD' : 'HEAD~']);
      me.write({ [SHARED]: author.read(SHARED) });
      commit();
    }
    expect(() => me.git(['merge', 'side0'])).to.throw();
    expect(me.read(SHARED)).to.include('<<<<<<<');
    expect(me.texts()).to.have.members(texts);
    me.export('.thrift');
    expect(me.read(SHARED)).to.not.match(/<<<|===|>>>/);
    expect(me.texts()).to.have.members(texts);
  });

  it("keeps secrets, disabled memories and agents' own out of the repository", () => {
    const me = createPerson();
    me.remember('password=hunter22', { allowSecret: true });
    me.workspace.store.update(me.remember(CENTS).id, () => ({ disabled: true }), 1);
    expect(me.export('.thrift').skipped.map(({ reason }) => reason)).to.deep.equal(['secret', 'disabled']);
    expect(me.read(SHARED)).to.not.match(/hunter|cents/);
    expect(() => me.export('.thrift', { scope: 'all' })).to.throw(/project and org/);
  });
});
