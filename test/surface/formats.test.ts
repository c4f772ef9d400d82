// These fixtures were written by release 0.1.0 and must open in every later one. Never regenerate them.
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { createSandbox, fixturePath } from '../support/sandbox.js';

const fixture = (name) => fixturePath('home-0.1.0', name);
const TEXTS = [
  'Install with pnpm.',
  'Never force-push.',
  'Freeze the clock.',
  'Halfway through the rename.',
  'The office is closed on Fridays.',
];

function cloneOfShop() {
  const sandbox = createSandbox();
  sandbox.git(['remote', 'add', 'origin', 'git@example.com:acme/shop.git']);
  return sandbox;
}

async function textsIn(sandbox) {
  const { memories } = await sandbox.json(['recall', '--agent-id=dev', '--session-id=s-1']);
  const ofAgent = await sandbox.json(['search', 'clock', '--agent-id=qa']);
  return [...memories, ...ofAgent.memories].map(({ text }) => text);
}

describe('files written by 0.1.0', () => {
  it('give the same memories, totals and controls', async () => {
    const sandbox = cloneOfShop();
    fs.cpSync(fixturePath('home-0.1.0'), sandbox.thriftHome, { recursive: true });
    const summary = await sandbox.json(['panel', 'summary']);
    expect(summary).to.include({
      runs: 2,
      baselineTokens: 40,
      injectedTokens: 43,
      netSavedTokens: -119,
      memoryCount: 5,
    });
    expect((await sandbox.json(['recall', '--agent-id=scout'])).memories).to.be.empty;
    await sandbox.json(['panel', 'budget', 'qa', 'clear']);
    expect(await textsIn(sandbox)).to.have.members(TEXTS);
  });

  for (const [name, savedAs] of [
    ['export.txt', 'export.md'],
    ['export.jsonl', 'export.jsonl'],
  ]) {
    it(`import whole from ${savedAs}`, async () => {
      const sandbox = cloneOfShop();
      fs.copyFileSync(fixture(name), path.join(sandbox.root, savedAs));
      await sandbox.json(['import', path.join(sandbox.root, savedAs)]);
      expect(await textsIn(sandbox)).to.have.members(TEXTS);
      expect((await sandbox.json(['search', 'dependency'])).memories[0]).to.deep.include({
        tags: ['tooling'],
        cues: 'dependency package',
      });
    });
  }
});
