import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { sandboxWith } from '../hooks/session.js';
import { wireAsRelease } from '../setup/support.js';
import { readJsonLines, writeFiles } from '../support/sandbox.js';
import { newestText, occurrences, pluginFolder, runClaude, runClient, runCodex, runGemini } from './support/wire.mjs';

const FACT = 'Refunds are approved by the duty manager.';

describe('the wiring of 0.1.0', () => {
  for (const [client, run] of Object.entries({
    'claude-code': runClaude,
    codex: (box) => runCodex(box, { args: ['--dangerously-bypass-hook-trust'] }),
    gemini: runGemini,
  })) {
    it(`still gives ${client} its memories`, async () => {
      const box = sandboxWith([FACT]);
      wireAsRelease(box);
      expect(occurrences((await run(box)).requests[0], FACT)).to.equal(1);
    });
  }
});

describe("Claude Code's hooks, run by Copilot CLI", () => {
  async function startsSubAgent(box, args = []) {
    const input = {
      name: 'count',
      description: 'Count',
      prompt: 'Count the refunds.',
      agent_type: 'general-purpose',
      mode: 'sync',
    };
    const script = [{ when: 'delegate', tools: [{ name: 'task', input }] }];
    const { requests } = await runClient('copilot-cli', box, { args: [...args, '-p', 'delegate'], script });
    expect(requests.length).to.be.above(1);
    return requests.some((request) => newestText(request).includes(input.prompt));
  }
  const shareHooks = (box) =>
    writeFiles(box.project, {
      '.claude/settings.json': fs.readFileSync(path.join(box.home, '.claude', 'settings.json')),
    });

  it('denied every sub-agent until init upgraded them, and count nothing as delivered', async () => {
    const box = sandboxWith([FACT]);
    wireAsRelease(box);
    shareHooks(box);
    expect(await startsSubAgent(box)).to.equal(false);
    await box.json(['init', '--client', 'claude-code', '--process-hooks']);
    shareHooks(box);
    expect(await startsSubAgent(box)).to.equal(true);
    expect(readJsonLines(box.meterPath)).to.deep.equal([]);
  });

  it('let a sub-agent start when they come from the plugin', async () => {
    expect(await startsSubAgent(sandboxWith([FACT]), ['--plugin-dir', pluginFolder])).to.equal(true);
  });

  it("do not silence a Claude Code that was started from Copilot CLI's shell", async () => {
    const options = { args: ['--plugin-dir', pluginFolder], env: { COPILOT_CLI: '1' } };
    expect(occurrences((await runClaude(sandboxWith([FACT]), options)).requests[0], FACT)).to.equal(1);
  });
});
