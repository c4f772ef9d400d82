import { expect } from 'chai';
import { longSession } from '../panel/billing.js';
import { conversed } from '../panel/conversing.js';
import { memory } from '../panel/support.js';
import { illegibleWords } from './legibility.mjs';
import { useBrowser } from './visit.js';

describe("the web dashboard's text", () => {
  const visit = useBrowser();
  let box: Awaited<ReturnType<typeof conversed>>;
  let longId = '';
  before(async () => {
    box = await conversed();
    longId = longSession(box).id;
    const texts = [20, 50].map((size) => `Uploads from the storefront are limited to ${size} MB a file.`);
    box.addMemories(texts.map((text, at) => memory(at + 1, text, { tags: ['uploads'], pinned: at === 0 })));
    box.panel.owner.setBudget('prompt-context', 12_000);
    box.panel.owner.setMuted('a-reviewer-with-a-long-name', true);
  });

  const open = (selector) => (page) => page.locator(selector).first().click();
  /** Each has its address, the part that loads last, and what to do first. */
  const views = () => [
    ['overview', '.changes .recharts-area'],
    ['agents', 'tbody tr'],
    ['agents', 'dialog', open('.budget')],
    ['memories', '.bulk', open('.memories .check')],
    ['memories?view=review', '.finding'],
    ['memories?view=review', 'dialog', open('text=Merge…')],
    ['receipts', '.explanation', open('summary:has-text("prompt-context")')],
    ['timeline', 'tbody tr'],
    [`timeline?conversation=${box.session.id}`, '.explanation', open('summary >> nth=1')],
    [`timeline?conversation=${longId}`, '.explanation', open('summary >> nth=2')],
    ['topics', 'tbody tr'],
    ['projects', 'tbody tr'],
  ];

  for (const width of [320, 768, 1280]) {
    it(`is neither squeezed nor covered in any view at ${width} px`, async () => {
      const { page, server } = await visit('overview', box);
      await page.setViewportSize({ width, height: 800 });
      const faults = [];
      for (const [hash, part, act] of views()) {
        await page.goto('about:blank');
        await page.goto(`${server.url}#${hash}`);
        await act?.(page);
        await page.locator(part).first().waitFor({ state: 'attached' });
        faults.push(...(await page.evaluate(illegibleWords)).map((fault) => `${hash} ${fault}`));
      }
      expect(faults).to.deep.equal([]);
    });
  }

  it('would be found out if it were', async () => {
    const { page } = await visit('memories', box);
    const text = page.locator('.text', { hasText: '20 MB' });
    const styles = {
      'squeezed: storefront': 'width: 1ch',
      'cut off: storefront': 'translate: 100vw',
      'covered: pinned': 'position: relative; padding-bottom: 3rem; margin-bottom: -3rem; background: white',
    };
    for (const [fault, style] of Object.entries(styles)) {
      await text.evaluate((element, css) => Object.assign(element.style, { cssText: css }) && 0, style);
      expect(await page.evaluate(illegibleWords)).to.include(fault);
    }
  });
});
