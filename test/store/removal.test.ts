import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import fc from 'fast-check';
import { JsonlStore } from '../../src/index.js';
import { DAY_MS } from '../../src/lib/base/time.js';
import { resolvePaths } from '../../src/lib/disk/paths.js';
import { memoriesMatching } from '../../src/lib/memory/filter.js';
import { forgetShown } from '../../src/lib/memory/forget.js';
import { Panel } from '../../src/lib/panel/panel.js';
import { sandboxWith } from '../hooks/session.js';
import { closeMcpClients, connectMcp } from '../support/mcp.js';
import { createSandbox } from '../support/sandbox.js';
import { memoryIn } from '../support/workspace.js';
import { createPerson, SHARED } from '../transfer/person.js';

const stored = (box) => new JsonlStore({ path: box.storePath }).list();
const textsOf = (records) => records.map(({ text }) => text);
const old = { createdAt: Date.now() - 100 * DAY_MS };
const gone = (folder) => ({ id: `id of ${folder}`, path: path.resolve(folder) });
const example = () =>
  sandboxWith([
    { id: 'a1', text: 'here, old', tags: ['Spike'], ...old },
    { id: 'b1', text: 'here, new', tags: ['spike'], createdAt: Date.now() },
    { id: 'c1', text: 'everywhere', scope: 'org', project: undefined, ...old },
    { id: 'd1', text: 'elsewhere', project: gone('/gone/blog'), tags: ['spike'], ...old },
  ]);

describe('removing several memories', () => {
  after(closeMcpClients);

  it('takes those that meet the whole filter, and no other project unless it is named', () => {
    const { workspace } = memoryIn(example());
    const matching = (filter) => textsOf(memoriesMatching(workspace, filter));
    expect(matching({ tags: ['SPIKE'] })).to.deep.equal(['here, old', 'here, new']);
    expect(matching({ olderThan: '90d' })).to.deep.equal(['here, old', 'everywhere']);
    expect(matching({ olderThan: '90d', scope: 'project' })).to.deep.equal(['here, old']);
    expect(matching({ tags: ['spike'], allProjects: true })).to.have.length(3);
    expect(matching({ project: 'blog' })).to.deep.equal(['elsewhere']);
    expect(() => matching({ project: 'blgo' })).to.throw(/No memory belongs/);
    expect(() => matching({ project: '' })).to.throw(/No memory belongs/);
    expect(() => matching({ tags: [' '] })).to.throw(/tag is empty/);
  });

  it('does not guess between two projects of one name', () => {
    const box = sandboxWith(['/a/shop', '/b/shop'].map((folder) => ({ text: folder, project: gone(folder) })));
    expect(() => memoriesMatching(memoryIn(box).workspace, { project: 'shop' })).to.throw(/Several projects/);
  });

  it('shows the matches and removes nothing without --yes, and can be undone', async () => {
    const box = example();
    const before = stored(box);
    const unasked = await box.run(['forget', '--tag', 'spike']);
    expect(unasked.code).to.equal(1);
    expect(unasked.stdout).to.include('here, old');
    expect(unasked.stderr).to.include('2 memories. Add --yes');
    expect((await box.json(['forget', '--tag=spike', '--dry-run', '--yes'])).wouldForget).to.have.length(2);
    expect(stored(box)).to.deep.equal(before);

    await box.json(['forget', '--project', '--yes']);
    expect(textsOf(stored(box))).to.deep.equal(['everywhere', 'elsewhere']);
    expect((await box.json(['forget', '--undo'])).restored).to.have.length(2);
    expect(stored(box)).to.have.deep.members(before);
  });

  it('removes none if one id is unknown, or if the request is unclear', async () => {
    const box = example();
    for (const args of [['a1', 'zz'], [], ['--yes'], ['a1', '--tag=spike'], ['a1', '--dry-run'], ['a1', '--yse']]) {
      expect((await box.run(['forget', ...args])).code, args.join()).not.to.equal(0);
    }
    expect(stored(box)).to.have.length(4);
    expect((await box.json(['forget', 'a1', 'b', 'a1'])).forgotten).to.have.length(2);
  });

  it('spares what was rewritten while the question stood', () => {
    const { workspace } = memoryIn(example());
    const shown = memoriesMatching(workspace, { tags: ['spike'] });
    workspace.store.update('a1', () => ({ text: 'worth keeping' }), Date.now());
    expect(textsOf(forgetShown(workspace, shown))).to.deep.equal(['here, new']);
  });

  it('works over MCP, and is final after compact', async () => {
    const box = example();
    const mcp = await connectMcp(box);
    expect(await mcp.json('forget', { ids: ['a1', 'b1'] })).to.deep.equal({ forgotten: ['a1', 'b1'] });
    expect(await mcp.json('forget', { undo: true })).to.deep.equal({ restored: ['a1', 'b1'], count: 2 });
    await mcp.json('forget', { id: 'a1' });
    await box.json(['compact']);
    expect((await mcp.call('forget', { undo: true })).text).to.include('no removal to undo');
    expect(fs.readFileSync(box.storePath, 'utf8')).not.to.include('here, old');
  });

  it("shows a teammate's memory again after an undo, and after compact", async () => {
    const theirs = createSandbox();
    const { id } = await theirs.json(['remember', 'Deploy on Tuesdays.']);
    const box = createSandbox({ '.thrift/memories.md': (await theirs.json(['export'])).text });
    const recalled = async () => textsOf((await box.json(['recall', 'deploy'])).memories);
    await box.json(['forget', id]);
    expect(await recalled()).to.be.empty;
    expect(textsOf((await box.json(['forget', '--undo'])).restored)).to.deep.equal(['Deploy on Tuesdays.']);
    expect(await recalled()).to.have.length(1);
    await box.json(['compact']);
    expect(await recalled()).to.have.length(1);
  });

  const panelIn = (box) => new Panel({ paths: resolvePaths({}, box.env) });
  const surfaces = {
    forget: (box, id) => box.json(['forget', id]),
    'panel prune': (box, id) => box.json(['panel', 'prune', id], { cwd: box.home }),
    'the panels': (box) =>
      panelIn(box).upkeep.changeAll(panelIn(box).memories({ offset: 0, limit: 9 }).items, 'delete'),
    MCP: async (box, id) => (await connectMcp(box)).json('forget', { id }),
    'remove in the library': (box, id) => new JsonlStore({ path: box.storePath }).remove(id),
    'removeAll in the library': (box, id) => new JsonlStore({ path: box.storePath }).removeAll([id]),
  };
  for (const [name, remove] of Object.entries(surfaces)) {
    it(`hides a teammate's words and leaves them in the team's file, through ${name}`, async () => {
      const theirs = createPerson();
      const { id, text } = theirs.remember('Deploy on Tuesdays.');
      for (const isImported of [true, false]) {
        const me = createPerson({ [SHARED]: theirs.export().text });
        if (isImported) me.import(SHARED);
        await remove(me, isImported ? id : me.remember(text).id);
        me.export(SHARED);
        expect([me.stored(), me.texts('deploy')]).to.deep.equal([[], []]);
        expect(me.read(SHARED)).to.include(text);
      }
    });
  }

  it('names what an undo will restore, with its project', async () => {
    const box = example();
    for (const id of ['a1', 'd1']) await box.json(['forget', id]);
    const { stdout } = await box.run(['forget', '--undo', '--dry-run']);
    expect(stdout).to.match(/^d1 \(project blog, .*\): elsewhere\nWould restore 1 memory/);
    expect(stored(box)).to.have.length(2);
    expect((await (await connectMcp(box)).call('forget', { undo: true })).blocks[1]).to.include('project blog');
  });

  it('undoes removals latest first, each to the state before it', () => {
    const removals = fc.array(fc.subarray([0, 1, 2, 3, 4, 5], { minLength: 1 }), { maxLength: 4 });
    const property = fc.property(removals, (picks) => {
      const store = new JsonlStore();
      const ids = Array.from({ length: 6 }, (_, at) => store.add({ scope: 'org', text: `Fact ${at}` }).id);
      const states = picks.flatMap((pick) => {
        const before = store.list();
        return store.removeAll(pick.map((at) => ids[at])).length > 0 ? [before] : [];
      });
      for (const state of states.reverse()) {
        store.undoRemove();
        expect(store.list()).to.have.deep.members(state);
      }
      expect(store.undoRemove()).to.be.empty;
    });
    fc.assert(property, { seed: 17, numRuns: 20 });
  });

  it('refuses a filter in the library that is empty or misspelt', () => {
    const store = new JsonlStore();
    store.add({ scope: 'org', text: 'A fact.', tags: ['a'] });
    for (const filter of [{}, { tag: 'b' }, { scope: 'org', tags: undefined }, undefined]) {
      expect(() => store.removeAll(filter as never)).to.throw(/filter with values/);
    }
    expect(store.removeAll({ tags: ['a'] })).to.have.length(1);
  });
});
