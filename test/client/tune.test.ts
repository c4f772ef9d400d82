import { expect } from 'chai';
import { createSandbox } from '../support/sandbox.js';
import { Session } from '../tune/sessions.js';
import { put } from './support/furnished.mjs';
import { newestText, occurrences, runClaude, runCodex, runGemini } from './support/wire.mjs';

const POINT = 200_000;
const AROUND = [POINT - 2000, POINT + 2000];

const isGeminiTurn = ({ url }) => url.includes(':stream');

/** Whether each client compacts once the provider has reported a context of that size. */
const COMPACTS_AT = {
  async 'claude-code'(box, tokens) {
    const script = [{ when: 'fill up', usage: { input_tokens: tokens } }];
    const { requests } = await runClaude(box, { prompts: ['hello', 'fill up', 'go on'], script });
    return requests.some((request) => newestText(request).includes('<summary> block'));
  },
  async codex(box, tokens) {
    const script = [
      { code: 'text("step")', usage: { input_tokens: tokens } },
      { text: 'A summary, if one is asked for.' },
    ];
    return (await runCodex(box, { script })).requests.length > 2;
  },
  async gemini(box, tokens) {
    // Varied, or the client takes it for a loop.
    const text = Array.from({ length: 1500 }, (_, at) => ((at * 7919) % 10_007).toString(36)).join(' ');
    // It compresses only whole earlier turns, and a resume forgets the reported size.
    await runGemini(box, { script: [{ text }] });
    const script = [
      { when: (request) => !isGeminiTurn(request), repeat: true, text: '<state_snapshot>Work.</state_snapshot>' },
      { tools: [{ name: 'list_directory', input: { dir_path: '.' } }], usage: { promptTokenCount: tokens } },
    ];
    const { requests } = await runGemini(box, { args: ['--resume', 'latest'], script });
    return requests.some((request) => !isGeminiTurn(request) && occurrences(request, 'state_snapshot') > 0);
  },
};

describe('the compaction point that tune sets', () => {
  for (const [client, compactsAt] of Object.entries(COMPACTS_AT)) {
    it(`is where ${client} compacts, until it is undone`, async function () {
      this.timeout(240_000);
      const box = createSandbox();
      if (client === 'claude-code')
        put(box, { '~/.claude/settings.json': { modelSettings: { opus: { autoCompactWindow: 600_000 } } } });
      await box.json(['tune', '--apply', '--yes', `--client=${client}`, `--compact-at=${POINT}`]);
      expect([await compactsAt(box, AROUND[0]), await compactsAt(box, AROUND[1])]).to.deep.equal([false, true]);
      await box.json(['tune', '--undo']);
      expect(await compactsAt(box, AROUND[1])).to.equal(false);
    });
  }
});

describe("the cache's lifetime that tune sets", () => {
  it('is asked for by Claude Code, until it is undone', async () => {
    const box = createSandbox();
    const talk = new Session(box);
    for (let turn = 0; turn < 20; turn++) talk.work(2).pause(20);
    talk.save();
    const asksForAnHour = async () => JSON.stringify((await runClaude(box)).requests[0].body).includes('"ttl":"1h"');
    await box.json(['tune', '--apply', '--yes', '--only=cache']);
    expect(await asksForAnHour()).to.equal(true);
    await box.json(['tune', '--undo']);
    expect(await asksForAnHour()).to.equal(false);
  });
});
