import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { longSession, RECORD } from '../panel/billing.js';
import { COUPON_RULE, conversed, PROMPT } from '../panel/conversing.js';
import { jsonLines, ledger, memory, panelOn } from '../panel/support.js';
import { useBrowser } from './visit.js';

describe('the web dashboard, asked why', () => {
  const visit = useBrowser();

  it('goes from a receipt to its timeline, keeps a prompt as text and behind the token', async () => {
    const box = await conversed();
    const { page, sees, server, faults } = await visit('receipts', box, ['--token', 'a-token-for-this-test']);
    await page.locator('summary', { hasText: 'prompt-context' }).click();
    for (const text of [PROMPT, COUPON_RULE, '“coupons”']) await sees(text);
    expect(await page.locator('main b').count()).to.equal(0);
    await page.getByRole('link', { name: 'See its conversation' }).click();
    for (const text of ['CLAUDE.md (slimmed)', 'opened', 'blocked', 'compacted']) await sees(text);
    box.loseTranscript();
    await page.locator('summary').nth(1).click();
    await sees('transcript is gone');
    await page.getByRole('link', { name: 'Topics' }).click();
    expect(await page.locator('tr', { hasText: 'migrations.md' }).innerText()).to.include('50% (1 of 2)');
    expect((await fetch(new URL('/page/receipt?number=1', server.url))).status).to.equal(401);
    expect(faults).to.deep.equal([]);
  });

  it('leads with the bill that `usage` gives, beside the net, for the chosen project and period', async () => {
    const box = panelOn();
    const other = path.join(box.root, 'other');
    fs.mkdirSync(other);
    for (const [cwd, output_tokens] of [
      [box.project, 100_000],
      [other, 900_000],
    ] as const) {
      const folder = path.join(box.home, '.claude', 'projects', cwd.replace(/[^a-z\d]/gi, '-'));
      const message = { id: cwd, model: 'claude-sonnet-5-6', usage: { input_tokens: 10, output_tokens } };
      fs.mkdirSync(folder, { recursive: true });
      fs.writeFileSync(
        path.join(folder, 's.jsonl'),
        jsonLines([{ type: 'assistant', cwd, timestamp: new Date(), message }]),
      );
      box.addRows([
        ledger(output_tokens / 1000, { at: Date.now(), project: { path: cwd } }),
        ledger(1, { project: { path: cwd } }),
      ]);
    }
    const { page, sees, button, controls } = await visit('overview', box);
    const billed = async (args) => `$${(await box.json(['usage', ...args])).totalUsd.toFixed(2)}`;
    await page.locator('.bill', { hasText: await billed(['--all']) }).waitFor();
    await page.getByLabel('Project').selectOption({ label: 'project' });
    await page.getByLabel('Period').selectOption('Last 7 days');
    await page.locator('.bill', { hasText: await billed([]) }).waitFor();
    await page.locator('.sources', { hasText: 'estimated from 100 tokens' }).waitFor();

    await page.getByRole('link', { name: 'Projects' }).click();
    await button('Turn off in project').click();
    await button('Turn off').click();
    await sees('No hook adds anything there');
    await button('Turn on in project').waitFor();
    expect(controls().projectsOff).to.deep.equal([{ path: box.project }]);
  });

  it("charts a conversation from its transcript alone, and tune's advice", async () => {
    const box = panelOn();
    longSession(box);
    const { page, sees, faults } = await visit('overview', box);
    await page.locator('.changes li', { hasText: 'thrift tune --apply' }).first().waitFor();
    await page.locator('.changes .recharts-area').waitFor();
    await page.getByRole('link', { name: 'Timeline' }).click();
    await page.locator('tbody a').click();
    await page.locator('summary', { hasText: 'Compacted from' }).click();
    await sees(RECORD);
    expect(await page.locator('.course .recharts-reference-line').count()).to.equal(3);
    expect(faults).to.deep.equal([]);
  });

  it('expires, deletes and brings back a selection, and settles what review finds', async () => {
    const texts = ['Uploads are limited to 20 MB a file.', 'Uploads are limited to 50 MB a file.', 'The sale is on.'];
    const memories = texts.map((text, at) =>
      memory(at + 1, text, { createdAt: Date.now() + at, expiresAt: at === 2 ? 1 : undefined }),
    );
    const { page, sees, button, stored } = await visit('memories', { memories });
    await page.getByLabel('Select 1aaaaaaa').check();
    await button('Set expiry…').click();
    await page.getByRole('textbox').fill('2w');
    await button('Save').click();
    await sees(/^expires \d{4}/);
    await page.getByLabel('Select 1aaaaaaa').check();
    await button('Select all 3').click();
    await sees('3 memories selected');
    await button('Delete…').click();
    await button('Delete').click();
    await sees('No memories yet');
    await button(/^Undo: deleted/).click();
    await sees('Undone');

    await page.getByRole('link', { name: 'Review' }).click();
    await button('Keep').click();
    await sees('Kept 1 memory.');
    await button('Merge…').click();
    await button('Merge').click();
    await sees('Nothing to review');
    expect(stored().map(({ text, expiresAt }) => [text, expiresAt])).to.have.deep.members([
      [texts[1], undefined],
      [texts[2], undefined],
    ]);
  });
});
