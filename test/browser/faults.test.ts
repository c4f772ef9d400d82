import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { TABS } from '../../src/lib/panel/wording.js';
import { ledger, memory, panelOn, receipt } from '../panel/support.js';
import { useBrowser } from './visit.js';

const notes = (count) => Array.from({ length: count }, (_, n) => memory(n + 10, `Note ${n}.`));

describe('the web dashboard, in hurried hands', () => {
  const visit = useBrowser();

  it('shows a recall that a control withheld as one, which saves nothing', async () => {
    const box = panelOn({ memories: [memory(1, 'Deploy only on green CI.')] });
    box.panel.owner.setMuted('qa', true);
    await box.run(['recall', 'deploy', '--agent-id', 'qa']);
    box.panel.owner.setKillSwitch(true);
    await box.run(['recall', 'deploy']);
    const { page, sees } = await visit('receipts', box);
    for (const at of [0, 1]) await page.locator('summary').nth(at).click();
    await sees('Withheld: the kill switch was on. That saves nothing.');
    await sees('Withheld: the agent was muted.');
    expect(await page.locator('main').innerText()).to.not.match(/did not fit|high/);
    await page.getByRole('link', { name: 'Overview' }).click();
    await sees('Your controls withheld 2 recalls');
    expect(box.panel.summary()).to.include({ savedTokens: 0, savingsRatio: 0, highPressureRuns: 0 });
  });

  it('changes only the row that was double-clicked, and leaves it in its place', async () => {
    const { page, button, stored } = await visit('memories?offset=25', { memories: notes(30) });
    await button('Disable 12aaaaaa').waitFor();
    const before = await page.locator('.text').allInnerTexts();
    await button('Disable 12aaaaaa').dblclick({ delay: 120 });
    await button('Enable 12aaaaaa').waitFor();
    expect(await page.locator('.text').allInnerTexts()).to.deep.equal(before);
    expect(stored().flatMap(({ text, disabled }) => (disabled ? [text] : []))).to.deep.equal(['Note 2.']);
    await button('Sort and filter again').click();
    await button('Enable 12aaaaaa').waitFor({ state: 'detached' });
  });

  it('deletes once, however often that is confirmed', async () => {
    const { page, sees, button, stored, faults } = await visit('memories', { memories: notes(9) });
    await button('Delete 18aaaaaa').click();
    await button('Delete').dblclick();
    await sees('Deleted 18aaaaaa.');
    await button('Delete 17aaaaaa').click();
    await button('Delete').focus();
    await Promise.all([page.keyboard.press('Enter'), page.keyboard.press('Enter')]);
    await sees('Deleted 17aaaaaa.');
    expect(stored()).to.have.length(7);
    expect(faults).to.deep.equal([]);
  });

  it('takes "5k" as 5,000, and refuses what is no number', async () => {
    const { page, sees, button, controls } = await visit('agents', { rows: [receipt()] });
    const type = async (opener, text) => {
      await button(opener).click();
      await page.getByRole('textbox').clear();
      await page.keyboard.type(`${text}\n`);
    };
    await type('Set budget', '5k');
    await type('Budget 5,000', 'abc');
    await sees('such as 500 or 5k; got "abc"');
    expect(controls().agentBudgets).to.deep.equal({ dev: 5000 });
  });

  it('goes offline while the server is suspended, and never sends what was cancelled', async function () {
    if (process.platform === 'win32') this.skip();
    const { page, sees, button, server, panel, requests } = await visit('agents', { rows: [receipt()] });
    await button('Mute').waitFor();
    for (const isLong of [false, true]) {
      server.signal('SIGSTOP');
      await page.getByRole('switch').click();
      await button('Turn on').click();
      if (isLong) await sees(/^Offline$/);
      await button('Cancel').click();
      server.signal('SIGCONT');
      await sees(/^Live$/);
    }
    await button('Mute').click();
    await sees('Muted dev.');
    expect(panel.summary().killSwitch).to.equal(false);
    expect(requests.filter((url) => url.includes('killswitch'))).to.deep.equal([]);
  });

  it("keeps a draft through Escape and another process's change, and replaces that only when told", async () => {
    const { page, sees, button, stored, addMemories } = await visit('memories', { memories: [memory(1, 'Use npm.')] });
    await button('Edit 1aaaaaaa').click();
    await page.getByRole('textbox').fill('Mine.');
    await page.keyboard.press('Escape');
    addMemories([memory(1, 'Theirs.')]);
    await sees('Theirs.');
    await button('Edit 1aaaaaaa').click();
    expect(await page.getByRole('textbox').inputValue()).to.equal('Mine.');
    await button('Save').click();
    await sees('Another process changed this memory');
    expect(stored()[0].text).to.equal('Theirs.');
    await page.getByLabel('Replace that with my text').check();
    await button('Save').click();
    await sees('Saved 1aaaaaaa.');
    expect(stored()[0].text).to.equal('Mine.');
  });

  it('keeps a draft when another process replaces the memory under a new id', async () => {
    const old = memory(1, 'Use npm.');
    const { page, sees, button, stored, json } = await visit('memories', { memories: [old] });
    await button('Edit 1aaaaaaa').click();
    await page.getByRole('textbox').fill('Mine.');
    const { id } = await json(['remember', 'Theirs.', '--replace', old.id]);
    await page.getByLabel('Replace that with my text').check();
    await button('Save').click();
    await sees(`Saved ${id.slice(0, 8)}.`);
    expect(stored().map(({ text }) => text)).to.deep.equal(['Mine.']);
  });

  it("warns before an edit repeats another memory's text", async () => {
    const { page, sees, button, stored } = await visit('memories', { memories: notes(2) });
    await button('Edit 11aaaaaa').click();
    await page.getByRole('textbox').fill('note  0.');
    await button('Save').click();
    await sees('Memory 10aaaaaa (org) already says this.');
    expect(stored()[0].text).to.equal('Note 1.');
    await button('Save').click();
    await sees('Saved 11aaaaaa.');
  });

  const mixed = [
    memory(1, 'Green builds deploy.', { tags: ['release'] }),
    memory(2, 'Freeze the clock.', { scope: 'agent', agentId: 'tester' }),
    memory(3, 'Deploy green builds, says the release guide.', { disabled: true }),
  ];

  it('finds a #tag, an agent and a quoted phrase', async () => {
    const { page, heading } = await visit('memories', { memories: mixed });
    for (const [at, search] of ['#release', 'tester', '"deploy green"'].entries()) {
      await page.getByRole('searchbox').clear();
      await heading('3 memories');
      await page.getByRole('searchbox').fill(search);
      await heading('1 memory');
      expect(await page.locator('.text').innerText()).to.equal(mixed[at].text);
    }
  });

  it('filters by agent and state, and keeps the filters through a reload and Back', async () => {
    const { page, heading } = await visit('memories', { memories: mixed });
    const shows = async (at) => {
      await heading('1 memory');
      await page.locator('.text', { hasText: mixed[at].text }).waitFor();
    };
    await page.getByLabel('State').selectOption('Disabled');
    await page.getByRole('searchbox').pressSequentially('green');
    await page.reload();
    await shows(2);
    await page.getByRole('link', { name: 'Agents' }).click();
    await page.goBack();
    await shows(2);
    expect(await page.getByRole('searchbox').inputValue()).to.equal('green');
    await page.goBack();
    await page.goBack();
    await heading('3 memories');
    await page.getByLabel('Agent').selectOption('tester');
    await shows(1);
  });

  it('tells hooks from agents, and mutes one whatever it is called', async () => {
    const rows = [receipt({ agentId: '..' }), ledger(900, { agentId: 'session-start' })];
    const { page, sees, button, controls } = await visit('agents', { rows });
    await button('Mute').first().click();
    await sees('Muted ...');
    expect(controls().agentDisabled).to.deep.equal({ '..': true });
    expect(await page.locator('[data-title=Kind] bdi').allInnerTexts()).to.deep.equal(['agent', 'hook']);
  });

  it("shows no project's figures under another's name, once the server has stopped", async () => {
    const rows = [ledger(777, { project: { path: '/code/shop' } }), ledger(5, { project: { path: '/code/blog' } })];
    const { page, sees, server } = await visit('agents?project=/code/shop', { rows });
    await sees('+777');
    await server.stop();
    await page.getByLabel('Project').selectOption('blog');
    await sees('The panel does not answer');
    expect(await page.locator('main').innerText()).to.not.contain('777');
  });

  it('says of an empty list only what is true of its filter', async () => {
    const rows = [receipt({ contextId: 's', project: { path: '/code/shop' } })];
    const { page, sees } = await visit('agents?project=/code/shop&period=today', { rows });
    const texts = {
      Agents: 'No agent has recalled anything in this project and period.',
      Receipts: 'No recall has left a receipt in this project and period.',
      Timeline: 'No conversation was held in this project and period.',
      Topics: 'This project has no topics.',
    };
    for (const [name, text] of Object.entries(texts)) {
      await page.getByRole('link', { name }).click();
      await sees(text);
    }
  });

  it('turns a page in three keys', async () => {
    const { page, sees } = await visit('memories', { memories: notes(30) });
    await sees('1–25 of 30');
    for (const key of ['Tab', 'Enter', 'Enter']) await page.keyboard.press(key);
    await sees('26–30 of 30');
  });

  it('gives first steps that end in a slimmed file', async () => {
    const { page, sees, run, project } = await visit('overview');
    const section = (name) =>
      `## ${name}\n\n${`- The ${name} module keeps its tables under \`db/${name}\`, one a file.\n`.repeat(25)}`;
    const file = path.join(project, 'CLAUDE.md');
    fs.writeFileSync(file, `# Shop\n\n${['invoices', 'refunds', 'coupons', 'search'].map(section).join('\n')}`);
    const { size } = fs.statSync(file);
    await sees('It changes nothing.');
    for (const step of await page.locator('.welcome code', { hasText: 'slim' }).allInnerTexts())
      await run(step.split(' ').slice(1));
    expect(fs.statSync(file).size).to.be.below(size / 2);
  });

  it('has targets of 44 px on a phone, in every view and dialog', async () => {
    const rows = [receipt({ at: Date.now(), contextId: 's', project: { path: '/code/shop' } })];
    const { page, button, heading } = await visit('overview', {
      memories: [...notes(30), memory(99, 'Long. '.repeat(80))],
      rows,
    });
    await page.setViewportSize({ width: 375, height: 667 });
    const smallTargets = () =>
      [...document.querySelectorAll('a, button, select, summary, input')]
        .filter((target) => target.checkVisibility())
        .filter((target) => {
          const { width, height } = (target.closest('.check') ?? target).getBoundingClientRect();
          return Math.min(width, height) < 44;
        })
        .map((target) => target.outerHTML);
    for (const name of [...TABS, 'Memories']) {
      await page.getByRole('link', { name, exact: true }).click();
      await heading(name);
      await page.locator('main .card').first().waitFor();
      expect(await page.evaluate(smallTargets), name).to.deep.equal([]);
    }
    await button('Edit 99aaaaaa').click();
    expect(await page.evaluate(smallTargets)).to.deep.equal([]);
  });
});
