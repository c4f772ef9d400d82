import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { readJsonLines } from '../support/sandbox.js';
import { sessionIn, slimmedSandbox } from './session.js';

const PROMPT = 'change the coupon pipeline settings';
const cacheOf = (box) => path.join(path.dirname(box.meterPath), 'cache');

async function startAndAsk(box, prompt = PROMPT) {
  const session = sessionIn(box);
  await session.start();
  const credit = readJsonLines(box.meterPath).findLast((row) => row.netItems?.slim).netItems.slim;
  return { credit, pushed: await session.prompt(prompt) };
}

describe("the hooks' cache of topics", () => {
  it('changes no answer, whether it is warm, damaged or cannot be written', async () => {
    const box = await slimmedSandbox();
    const cold = await startAndAsk(box);
    expect(cold.pushed).to.include('coupon_13');
    expect(await startAndAsk(box)).to.deep.equal(cold);

    const files = fs.readdirSync(cacheOf(box));
    expect(files).to.have.length(2);
    for (const file of files) fs.truncateSync(path.join(cacheOf(box), file), 100);
    expect(await startAndAsk(box)).to.deep.equal(cold);

    fs.rmSync(cacheOf(box), { recursive: true });
    fs.writeFileSync(cacheOf(box), '');
    expect(await startAndAsk(box)).to.deep.equal(cold);
  });

  it('follows an edit of a topic at once', async () => {
    const box = await slimmedSandbox();
    const prompt = 'fix the zeppelin constructor';
    const before = await startAndAsk(box, prompt);
    const rule = '- A zeppelin constructor takes a hangar, and every zeppelin has one.\n';
    fs.appendFileSync(path.join(box.project, box.topicWith('sitemap_1').path), rule);
    const after = await startAndAsk(box, prompt);
    expect(before.pushed).to.equal('');
    expect(after.pushed).to.include('sitemap');
    expect(after.credit).to.be.above(before.credit);
  });
});
