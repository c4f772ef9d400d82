import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import fc from 'fast-check';
import { typedBudget } from '../../src/lib/panel/typed-budget.js';
import { DAY, FIRST_PAGE, jsonLines, ledger, memory, NOON, panelOn, receipt } from './support.js';

const [SHOP, BLOG] = [{ id: 'p', path: '/code/shop' }, { path: '/code/blog' }];

describe('the panel, by project and period', () => {
  it('attributes real recalls and hooks to their project and client, worktrees included', async () => {
    const box = panelOn({ memories: [memory(1, 'Deploy only on green CI.')], rows: [receipt()] });
    const [shop, worktree] = ['shop', 'shop-fix'].map((name) => path.join(box.project, name));
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], { env: box.env });
    git('init', '-q', shop);
    git('-C', shop, 'commit', '-q', '--allow-empty', '-m', 'Start');
    git('-C', shop, 'worktree', 'add', '-q', worktree);
    await box.run(['recall', 'deploy'], { cwd: shop });
    const input = JSON.stringify({
      session_id: 's',
      cwd: worktree,
      hook_event_name: 'SessionStart',
      source: 'startup',
    });
    await box.run(['session-context'], { cwd: worktree, input });

    const { projects } = JSON.parse((await box.run(['panel', 'projects', '--json'])).stdout);
    expect(projects.map(({ name, runs }) => [name, runs])).to.deep.equal([
      ['shop', 2],
      ['unattributed', 1],
    ]);
    expect(projects[0].netSavedTokens + projects[1].netSavedTokens).to.equal(box.panel.summary().netSavedTokens);
    expect(box.panel.history.receipts(FIRST_PAGE).items.map(({ client }) => client)).to.include('claude-code');
    const { stdout } = await box.run(['panel', 'summary', '--project', '.', '--period', '7d', '--json'], { cwd: shop });
    expect(JSON.parse(stdout).runs).to.equal(2);
  });

  it('agrees with a plain scan in every view, for any project and time', () => {
    const { panel, meterPath, addRows } = panelOn();
    const moved = { ...SHOP, path: '/old/shop' };
    const row = fc.record({
      at: fc.integer({ min: NOON - 3 * DAY, max: NOON }),
      agentId: fc.constantFrom('dev', 'qa'),
      project: fc.constantFrom(SHOP, moved, BLOG, undefined),
      netTokens: fc.integer({ min: -500, max: 500 }),
    });
    const times = fc.constantFrom(undefined, NOON - 1.5 * DAY, NOON - DAY);
    const property = fc.property(fc.array(row), fc.array(row), times, (early, late, since) => {
      const first = [SHOP, BLOG].map((project) => ({ at: 1, netTokens: 1, project }));
      fs.writeFileSync(meterPath, jsonLines([...first, ...early].map(receipt)));
      panel.summary();
      addRows(late.map(receipt));
      for (const [project, refs] of Object.entries({ shop: [SHOP, moved], blog: [BLOG], unattributed: [undefined] })) {
        const rows = [...first, ...early, ...late].filter(
          (each) => refs.includes(each.project) && each.at >= (since ?? 0),
        );
        const narrowing = { project, since };
        const net = (items, field = 'netSavedTokens') => items.reduce((sum, item) => sum + item[field], 0);
        const views = [
          [panel.summary(narrowing)],
          panel.agents(narrowing),
          panel.trend(narrowing),
          panel.projects(narrowing),
        ];
        for (const view of views) expect(net(view)).to.equal(net(rows, 'netTokens'));
        expect(panel.history.receipts({ ...narrowing, ...FIRST_PAGE }).total).to.equal(rows.length);
      }
    });
    fc.assert(property, { seed: 18, numRuns: 15 });
  });

  it("keeps a quiet project's receipts when a busy one has thousands", () => {
    const busy = Array.from({ length: 2500 }, (_, n) => receipt({ at: NOON + n, project: SHOP }));
    const { panel } = panelOn({ rows: [receipt({ project: BLOG }), ...busy] });
    expect(['blog', 'shop'].map((project) => panel.history.receipts({ ...FIRST_PAGE, project }).total)).to.deep.equal([
      1, 1000,
    ]);
  });

  it('keeps the memories that were changed or recalled in a period', () => {
    const memories = [memory(1, 'old'), memory(2, 'used'), memory(3, 'new', { updatedAt: NOON + DAY })];
    const { panel } = panelOn({ memories, rows: [receipt({ at: NOON + DAY, memoryIds: [memories[1].id] })] });
    const { items } = panel.memories({ ...FIRST_PAGE, since: NOON + DAY });
    expect(items.map(({ text }) => text)).to.deep.equal(['new', 'used']);
  });

  it('switches a project off and on under all its names', () => {
    const { panel, controls } = panelOn({
      rows: [ledger(5, { project: { path: SHOP.path } }), receipt({ project: SHOP }), receipt({ project: BLOG })],
    });
    panel.switchProject('shop', true);
    expect(
      panel
        .projects()
        .filter(({ off }) => off)
        .map(({ name }) => name),
    ).to.deep.equal(['shop']);
    panel.switchProject('shop', false);
    expect(controls().projectsOff).to.equal(undefined);
  });
});

describe('a typed budget', () => {
  it('is a whole number, with commas or in thousands, and never a guess', () => {
    expect(['500', ' 5,000 ', '5k', '1.5 K', '0', ''].map(typedBudget)).to.deep.equal([500, 5000, 5000, 1500, 0, null]);
    for (const typed of ['abc', '5.5', '1,5', '-1', '1e3', '5kb', '9'.repeat(30)])
      expect(() => typedBudget(typed), typed).to.throw('whole number');
  });
});
