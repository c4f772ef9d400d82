import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { sandboxWith } from '../hooks/session.js';
import { newestText, occurrences, runClient, runGemini } from './support/wire.mjs';

const FACT = 'Refunds are approved by the duty manager.';
const RESUME = ['--resume', 'latest'];
const isTurn = ({ url }) => url.includes(':stream');

async function wired(settings = {}) {
  const box = sandboxWith([FACT]);
  await box.json(['init', '--client', 'gemini']);
  const file = path.join(box.home, '.gemini', 'settings.json');
  fs.writeFileSync(file, JSON.stringify({ ...JSON.parse(fs.readFileSync(file, 'utf8')), ...settings }));
  return box;
}

describe('memory in Gemini CLI', () => {
  it('is there once after a resume, and so is the first prompt', async () => {
    const box = await wired();
    await runGemini(box, { prompt: 'the opening words' });
    await box.json(['remember', 'Parcels are weighed twice.', '--pin']);
    const [request] = (await runGemini(box, { args: RESUME })).requests;
    const phrases = [FACT, 'the opening words', 'weighed twice'];
    expect(phrases.map((phrase) => occurrences(request, phrase))).to.deep.equal([1, 1, 1]);
  });

  it('returns with the prompt after a compression', async () => {
    const box = await wired({ model: { compressionThreshold: 0.001 } });
    // Varied, or the client takes it for a loop.
    const text = Array.from({ length: 1500 }, (_, at) => ((at * 7919) % 10_007).toString(36)).join(' ');
    await runGemini(box, { script: [{ text, usage: { promptTokenCount: 9000 } }] });
    const script = [
      { when: (request) => !isTurn(request), repeat: true, text: '<state_snapshot>Work.</state_snapshot>' },
    ];
    const turn = async () => (await runGemini(box, { args: RESUME, script })).requests.findLast(isTurn);
    const turns = [await turn(), await turn(), await turn()];
    expect(turns.map((request) => occurrences(request, '<state_snapshot>Work.'))).to.deep.equal([1, 1, 1]);
    // The client compresses after the hook has run, so that one turn goes without.
    expect(turns.map((request) => occurrences(request, FACT))).to.deep.equal([0, 1, 1]);
  });

  it('returns after /clear', async () => {
    async function drive(child, requests) {
      let screen = '';
      child.stdout.on('data', (text) => {
        screen += text;
      });
      const until = async (isDone) => {
        while (!isDone() && child.exitCode === null && !child.killed && child.signalCode === null) await sleep(100);
      };
      // Keys that come together are taken for a paste, and the screen must settle between lines.
      async function type(line) {
        for (const keys of [line, '\r']) {
          await sleep(1500);
          child.stdin.write(keys);
        }
      }
      await until(() => screen.includes('Type your message'));
      await type('before');
      await until(() => requests.some(isTurn));
      await type('/clear');
      await sleep(1500);
      await type('afterwards');
      await until(() => requests.some((request) => newestText(request).includes('afterwards')));
      await type('/quit');
    }
    const options = { args: ['-m', 'gemini-2.5-pro'], terminal: true, env: { TERM: 'xterm' }, drive };
    const turns = (await runClient('gemini', await wired(), options)).requests.filter(isTurn);
    expect(turns.map((request) => request.body.contents.length)).to.deep.equal([1, 1]);
    expect(turns.map((request) => occurrences(request, FACT))).to.deep.equal([1, 1]);
  });
});
