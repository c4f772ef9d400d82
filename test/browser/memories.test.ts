import { expect } from 'chai';
import { DAY, memory } from '../panel/support.js';
import { useBrowser } from './visit.js';

const notes = (count) => ({ memories: Array.from({ length: count }, (_, n) => memory(n + 10, `Note ${n}.`)) });
const idOf = (n) => `${n + 10}aaaaaa`;

describe("the web dashboard's memories", () => {
  const visit = useBrowser();
  const box = (page, n) => page.getByLabel(`Select ${idOf(n)}`);
  const focused = (page) => page.evaluate(() => document.activeElement.getAttribute('aria-label'));

  it('deletes only what is shown as selected', async () => {
    const { page, sees, button, heading, stored, addMemories } = await visit('memories?state=active', notes(5));
    for (const n of [0, 1]) await box(page, n).check();
    await button('Disable').click();
    await sees('Disabled 2 memories.');
    await button('Sort and filter again').click();
    await heading('3 memories');
    for (const n of [2, 3]) await box(page, n).check();
    addMemories([memory(13, 'Note 3.', { disabled: true })]);
    await sees('1 memory selected');
    await button('Delete…').click();
    await button('Delete').click();
    await sees(`Deleted ${idOf(2)}.`);
    expect(stored()).to.have.length(4);
  });

  it('acts on a selection in which one was edited', async () => {
    const { page, sees, button } = await visit('memories?offset=25', notes(30));
    for (const n of [0, 1]) await box(page, n).check();
    await button(`Edit ${idOf(0)}`).click();
    await page.getByRole('textbox').fill('Reworded.');
    await button('Save').click();
    await page.locator('.text', { hasText: 'Reworded.' }).waitFor();
    await button('Disable').click();
    await sees('Disabled 2 memories.');
  });

  it('leaves a memory that is rewritten while the question stands', async () => {
    const { sees, button, stored, addMemories } = await visit('memories', notes(1));
    await button(`Delete ${idOf(0)}`).click();
    addMemories([memory(10, 'Worth keeping.')]);
    await button('Delete').click();
    await sees('Left 1 memory that another process had changed.');
    expect(stored()).to.have.length(1);
  });

  it('names what it will undo, and lists what comes back', async () => {
    const { sees, button, heading } = await visit('memories', notes(4));
    await button(`Delete ${idOf(3)}`).click();
    await button('Delete').click();
    await heading('3 memories');
    await button(`Pin ${idOf(2)}`).click();
    await button('Undo: pinned "Note 2."').click();
    await button('Undo: deleted "Note 3."').click();
    await button(`Pin ${idOf(3)}`).waitFor();
    await sees('Nothing to undo');
  });

  it("reaches the selection's bar in two keys, and keeps the focus after a change", async () => {
    const { page, sees, heading } = await visit('memories', notes(25));
    await box(page, 20).focus();
    for (const key of ['Space', 'Tab', 'Enter', 'Enter']) await page.keyboard.press(key);
    await sees(`Pinned ${idOf(20)}.`);
    expect(await focused(page)).to.equal(`Select ${idOf(20)}`);
    for (const key of ['Space', 'Tab', 'Enter', ...Array(5).fill('Tab'), 'Enter']) await page.keyboard.press(key);
    await sees('Delete this memory?');
    for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
    await heading('24 memories');
    expect(await focused(page)).to.equal(`Select ${idOf(19)}`);
  });

  it('keeps the bar clear of the focused row and of notices, on a phone', async () => {
    const { page, sees, button } = await visit('memories', notes(25));
    await page.setViewportSize({ width: 320, height: 640 });
    const endsAboveBar = (selector) =>
      page.evaluate((query) => {
        const [one, bar] = [query, '.bulk'].map((each) => document.querySelector(each).getBoundingClientRect());
        return one.bottom <= bar.top;
      }, selector);
    await box(page, 24).check();
    for (let stop = 0; stop < 20; stop++) {
      await page.keyboard.press('Tab');
      expect(await endsAboveBar(':focus'), `stop ${stop}`).to.equal(true);
    }
    await button(`Pin ${idOf(23)}`).click();
    await sees(`Pinned ${idOf(23)}.`);
    expect(await endsAboveBar('.notice')).to.equal(true);
  });

  it("says what a merge does, and keeps its draft through Escape and another process's change", async () => {
    const own = { scope: 'agent', agentId: 'qa', expiresAt: Date.now() + DAY };
    const shared = { scope: 'project', project: { path: '/code/shop' } };
    const limit = (megabytes) => `Uploads are limited to ${megabytes} MB a file.`;
    const memories = [memory(1, limit(20), own), memory(2, limit(50), shared)];
    const { page, sees, button, stored, addMemories } = await visit('memories?view=review', { memories });
    await button('Merge…').click();
    await sees(/Agent qa will no longer recall it in other projects.*It will never expire/);
    await page.getByRole('textbox').fill('Mine.');
    await page.keyboard.press('Escape');
    addMemories([memory(2, limit(70), shared)]);
    await sees(limit(70));
    await button('Merge…').click();
    expect(await page.getByRole('textbox').inputValue()).to.equal('Mine.');
    await button('Merge').click();
    await sees('Another process changed this memory');
    await page.getByLabel('Replace that with my text').check();
    await button('Merge').click();
    await button('Undo: merged two into "Mine."').click();
    await sees('Undone');
    expect(stored().map(({ text }) => text)).to.have.members([limit(20), limit(70)]);
  });
});
