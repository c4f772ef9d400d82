import { expect } from 'chai';
import { TABS } from '../../src/lib/panel/wording.js';
import { DAY, ledger, memory, NOON, receipt } from '../panel/support.js';
import { useBrowser } from './visit.js';

describe('the web dashboard', () => {
  const visit = useBrowser();

  it('goes from first steps to figures as others write, loading nothing from elsewhere', async () => {
    const { page, sees, addRows, faults, requests, server } = await visit('overview');
    await sees('thrift init');
    const paired = (mode) => receipt({ mode, taskId: 'T', outcome: 'pass' });
    const proxied = receipt({ via: 'proxy', netTokens: undefined, costUsd: 2, savedUsd: -0.5 });
    addRows([paired('full'), paired('thin'), proxied, ledger(-1050, { at: NOON - DAY })]);
    await sees('estimated from 1,250 tokens');
    expect((await page.locator('.headline').innerText()).trim()).to.equal('-$0.0084');
    await sees('1 of 1 paired task ended the same');
    await sees('A loss of about $0.50');
    await sees('meter.jsonl');
    await page.locator('.recharts-bar-rectangle path').nth(1).waitFor();
    expect(faults).to.deep.equal([]);
    expect(requests.filter((url) => !url.startsWith(server.url))).to.deep.equal([]);
    await server.stop();
    await sees('The panel does not answer');
  });

  it("keeps users' text as text in every view", async () => {
    const markup = '<img src=x onerror="document.title=1"><b>bold</b>';
    const note = memory(1, markup, { tags: [markup], updatedAt: 1 });
    const rows = [
      receipt({
        agentId: markup,
        via: markup,
        memoryIds: [note.id],
        contextId: '<b>bold',
        project: { path: '<b>bold' },
        topics: [{ path: '<img src=x>', arrives: 'pointer' }],
      }),
    ];
    const { page, sees, faults } = await visit('overview', { memories: [note], rows });
    for (const name of ['Agents', 'Memories', 'Timeline', 'Topics', 'Projects', 'Receipts']) {
      await page.getByRole('link', { name }).click();
      await page.getByRole('heading', { name, exact: true }).waitFor();
      await sees(/<img|<b>/);
      expect(await page.locator('main img, main b').count()).to.equal(0);
    }
    await page.locator('summary').click();
    expect(await page.locator('.sent .text').innerText()).to.equal(markup);
    expect(faults).to.deep.equal([]);
  });

  it('asks before the kill switch, by keyboard alone, and then shows it', async () => {
    const { page, sees, controls } = await visit('agents', { oldFiles: true });
    await sees('scout');
    for (let stop = 0; stop < TABS.length + 2; stop++) await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await sees('Turn the kill switch on?');
    await page.keyboard.press('Enter');
    await page.locator('dialog').waitFor({ state: 'detached' });
    expect(controls().killSwitch).to.equal(false);
    await page.keyboard.press('Space');
    await sees('Turn the kill switch on?');
    for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
    await sees('Kill switch is on: agents get no memory');
    expect(controls().killSwitch).to.equal(true);
  });

  it("sets an agent's budget and mutes it, behind a token", async () => {
    const token = ['--token', 'a-token-for-this-test'];
    const { page, sees, button, controls } = await visit('agents', { rows: [receipt({ agentId: 'team/a' })] }, token);
    await button('Set budget').click();
    await page.getByRole('textbox').fill('300');
    await page.keyboard.press('Enter');
    await sees('Budget 300');
    await button('Mute').click();
    await button('Unmute').waitFor();
    expect(controls()).to.deep.include({ agentBudgets: { 'team/a': 300 }, agentDisabled: { 'team/a': true } });
    expect(page.url()).to.not.contain('token');
  });

  it('pages, filters and searches memories, and deletes one after asking', async () => {
    const memories = Array.from({ length: 30 }, (_, n) => memory(n + 10, `Note ${n}.`));
    memories.push(memory(9, 'Of the shop', { scope: 'project', project: { path: '/code/shop' } }));
    const { page, sees, button, stored } = await visit('memories', { memories });
    await button('Next').click();
    await sees('26–31 of 31');
    await page.getByLabel('Project').selectOption('/code/shop');
    await page.getByRole('heading', { name: '1 memory', exact: true }).waitFor();
    await button('Pin 9aaaaaaa').click();
    await button('Unpin 9aaaaaaa').waitFor();
    await button('Disable 9aaaaaaa').click();
    await button('Enable 9aaaaaaa').waitFor();
    await button('Delete 9aaaaaaa').click();
    expect(stored()[0]).to.include({ text: 'Of the shop', pinned: true, disabled: true });
    await button('Delete').click();
    await button('Clear the search and filters').click();
    await page.getByRole('searchbox').fill('NOTE 17.');
    await page.getByRole('heading', { name: '1 memory', exact: true }).waitFor();
    expect(stored()).to.have.length(30);
  });

  it("saves an edit, but not over another process's", async () => {
    const { page, sees, button, stored, addMemories } = await visit('memories', { memories: [memory(1, 'Use npm.')] });
    const type = async (text) => {
      await button('Edit 1aaaaaaa').click();
      await page.getByRole('textbox').fill(text);
    };
    await type('Use pnpm.');
    await button('Save').click();
    await page.locator('.text', { hasText: 'Use pnpm.' }).waitFor();
    await type('Mine.');
    addMemories([memory(1, 'Theirs.')]);
    await sees('Theirs.');
    await button('Save').click();
    await sees('Another process changed this memory');
    expect(await page.getByRole('textbox').inputValue()).to.equal('Mine.');
    expect(stored()[0].text).to.equal('Theirs.');
  });

  it('fits a narrow screen in every view, and follows the dark theme', async () => {
    const long = 'W'.repeat(200);
    const { page } = await visit('overview', {
      memories: [memory(1, long)],
      rows: [
        receipt({
          agentId: long,
          contextId: long,
          project: { path: long },
          topics: [{ path: long, arrives: 'whole' }],
        }),
      ],
    });
    await page.setViewportSize({ width: 320, height: 640 });
    const parts = {
      Overview: '.recharts-surface',
      Agents: 'tbody tr',
      Memories: '.memories li',
      Receipts: 'summary',
      Timeline: 'tbody tr',
      Topics: 'tbody tr',
      Projects: 'tbody tr',
    };
    for (const [name, part] of Object.entries(parts)) {
      await page.getByRole('link', { name }).click();
      await page.locator(part).first().waitFor();
      const overflows = () =>
        [...document.querySelectorAll('html, .card')].some((box) => box.scrollWidth > box.clientWidth);
      expect(await page.evaluate(overflows), name).to.equal(false);
    }
    const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await ground();
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await ground()).to.not.equal(light);
    await page.getByTitle('Switch between light and dark').click();
    expect(await ground()).to.equal(light);
  });
});
