import { expect } from 'chai';
import { hashText } from '../../src/lib/text/fingerprint.js';
import { FIRST_PAGE, memory, NOON, panelOn, receipt } from './support.js';

const texts = (panel, query = {}) => panel.memories({ ...FIRST_PAGE, ...query }).items.map(({ text }) => text);

describe("the panel's list of memories", () => {
  it('is paged, pinned first and then newest', () => {
    const { panel } = panelOn({ memories: [memory(1, 'one', { pinned: true }), memory(2, 'two'), memory(3, 'three')] });
    expect(texts(panel)).to.deep.equal(['one', 'three', 'two']);
    expect(texts(panel, { offset: 1, limit: 1 })).to.deep.equal(['three']);
    expect(panel.memories({ offset: 9, limit: 1 })).to.deep.equal({ items: [], offset: 9, total: 3 });
  });

  it('is searched by every word, in any case and script, with no character special', () => {
    const memories = [
      memory(1, 'Deploy only on green CI', { disabled: true, tags: ['release'] }),
      memory(2, 'As MIGRAÇÕES rodam [antes]?'),
      memory(3, '周五下午不发布'),
      memory(4, 'Keep 100% of "C:\\logs"', { cues: 'retention' }),
    ];
    const { panel } = panelOn({ memories });
    const searches = { 'GREEN depl': [0], release: [0], migrações: [1], 'ções [antes]?': [1], 发布: [2], '%': [3] };
    const more = { '"c:\\logs"': [3], retention: [3], '3aaa': [2], 'green 发布': [], scope: [], _: [], 'ç*s': [] };
    for (const [search, found] of Object.entries({ ...searches, ...more })) {
      expect(texts(panel, { search }), search).to.deep.equal(found.map((at) => memories[at].text));
    }
  });

  it("is filtered by scope, agent and project, a project's worktrees included", () => {
    const inProject = (n, project) => memory(n, `note ${n}`, { scope: 'project', project });
    const { panel } = panelOn({
      memories: [
        inProject(1, { id: 'p', path: '/code/shop' }),
        inProject(2, { id: 'p', path: '/code/shop-fix' }),
        inProject(3, { id: 'q', path: '/code/blog' }),
        memory(4, 'note 4', { scope: 'agent', agentId: 'qa' }),
        memory(5, 'note 5', { scope: 'team' }),
      ],
    });
    expect(texts(panel, { project: 'shop' })).to.deep.equal(['note 2', 'note 1']);
    expect(texts(panel, { project: '/code/blog', scope: 'project' })).to.deep.equal(['note 3']);
    expect(texts(panel, { agentId: 'qa' })).to.deep.equal(['note 4']);
    expect(panel.memoryFacets().scopes).to.deep.equal({ project: 3, org: 0, agent: 1, session: 0, unknown: 1 });
    expect(panel.memoryFacets().projects.map(({ memoryCount }) => memoryCount)).to.deep.equal([2, 1]);
    expect(() => texts(panel, { project: 'shpo' })).to.throw('No memory belongs to a project "shpo"');
    expect(() => texts(panel, { scope: 'everyone' })).to.throw('Unknown scope');
  });

  it('counts recalls, so that dead weight can be put first', () => {
    const [often, never, once] = [memory(1, 'often'), memory(2, 'never'), memory(3, 'once')];
    const { panel, addRows } = panelOn({
      memories: [often, never, once],
      rows: [receipt({ memoryIds: [often.id, once.id] })],
    });
    panel.summary();
    addRows([receipt({ at: NOON + 5, memoryIds: [often.id] })]);
    expect(texts(panel, { order: 'least-recalled' })).to.deep.equal(['never', 'once', 'often']);
    const [top] = panel.memories({ ...FIRST_PAGE, order: 'most-recalled' }).items;
    expect(top).to.include({ text: 'often', recalls: 2, lastRecalledAt: NOON + 5 });
  });

  it('shows enough of an id to act on it, even when two start alike', () => {
    const twin = (n, id) => memory(n, `twin ${n}`, { id: `abcdef12-${id}-4000-8000-000000000000` });
    const { panel } = panelOn({
      memories: [twin(1, '1100'), twin(2, '1200'), memory(3, 'plain', { id: 'my own id' })],
    });
    const listed = panel.memories(FIRST_PAGE).items;
    expect(listed.map(({ shortId }) => shortId)).to.deep.equal(['my own id', 'abcdef12-12', 'abcdef12-11']);
    for (const { id, shortId } of listed) expect(panel.owner.mark(shortId, 'pinned', true).id).to.equal(id);
  });
});

describe("the owner's edit", () => {
  const original = memory(1, 'Use npm.');
  const textHash = hashText(original.text);

  it("keeps another process's pin, but is refused after its edit", () => {
    const { panel, open } = panelOn({ memories: [original] });
    open().owner.mark(original.id, 'pinned', true);
    const edited = panel.owner.edit(original.id, { text: 'Use pnpm.', textHash });
    expect(edited).to.include({ text: 'Use pnpm.', pinned: true });
    expect(() => open().owner.edit(original.id, { text: 'Use yarn.', textHash })).to.throw('Another process');
    expect(texts(panel)).to.deep.equal(['Use pnpm.']);
  });

  it('passes the same checks as a new memory', () => {
    const { panel } = panelOn({ memories: [original] });
    const edit = (text) => () => panel.owner.edit(original.id, { text, textHash });
    expect(edit('  ')).to.throw('empty');
    expect(edit('x'.repeat(16_001))).to.throw('the limit is 16,000');
    expect(edit(`The token is ghp_${'a1B2c3D4e5F6'.repeat(3)}`)).to.throw('seems to hold');
    expect(texts(panel)).to.deep.equal(['Use npm.']);
  });
});

describe("the panel's changes", () => {
  const notes = () => panelOn({ memories: [memory(1, 'One.'), memory(2, 'Two.'), memory(3, 'Three.')] });
  const shown = (panel, text) => panel.memories(FIRST_PAGE).items.filter((item) => item.text === text);

  it('are undone latest first, an expiry too, and never a removal made elsewhere', async () => {
    const { panel, json } = notes();
    const { upkeep } = panel;
    upkeep.changeAll(shown(panel, 'One.'), 'delete');
    upkeep.changeAll(shown(panel, 'Two.'), 'expire', '7d');
    await json(['forget', '3aaa']);
    await json(['panel', 'pin', '2aaa']);
    expect(upkeep.lastChange().name).to.equal('set the expiry of "Two."');
    upkeep.undo();
    expect(shown(panel, 'Two.')[0]).to.include({ pinned: true }).and.not.have.property('expiresAt');
    expect(upkeep.undo()).to.equal('Undone: deleted "One."');
    expect(() => upkeep.undo()).to.throw('no change to undo');
    expect(texts(panel)).to.deep.equal(['Two.', 'One.']);
  });

  it('are final after compact, and their text is no longer shown', async () => {
    const { panel, json } = notes();
    panel.upkeep.changeAll(shown(panel, 'One.'), 'delete');
    await json(['compact']);
    expect(panel.upkeep.lastChange()).to.equal(undefined);
  });

  it('take "never" for an expiry, and show an expired memory in Review at once', () => {
    const realNow = Date.now;
    let aheadMs = 0;
    Date.now = () => realNow() + aheadMs;
    try {
      const { panel } = notes();
      const expired = () => panel.review(FIRST_PAGE).items.filter(({ kind }) => kind === 'expired');
      panel.upkeep.changeAll(shown(panel, 'One.'), 'expire', '1m');
      expect(expired()).to.be.empty;
      const revision = panel.revision();
      aheadMs = 61_000;
      expect(panel.revision()).not.to.equal(revision);
      expect(expired()).to.have.length(1);
      expect(panel.upkeep.changeAll(shown(panel, 'One.'), 'expire', 'Never')).to.include('Lifted the expiry');
    } finally {
      Date.now = realNow;
    }
  });
});
