import { expect } from 'chai';
import { resolvePaths } from '../../src/lib/disk/paths.js';
import { Panel } from '../../src/lib/panel/panel.js';
import { slimmedSandbox, TRIGGERED_HANDBOOK } from '../hooks/session.js';
import { FIRST_PAGE } from '../panel/support.js';
import { runClaude, runCodex, runGemini } from './support/wire.mjs';

const prompt = 'Which table does stage 3 of the coupon pipeline read its settings from?';
const command = 'touch deployed';
const calling = (name) => [{ tools: [{ name, input: { command } }] }];

const CLIENTS = {
  'claude-code': {
    name: 'CLAUDE.md',
    run: (box) => runClaude(box, { prompts: [prompt], script: calling('Bash'), args: ['--allowedTools', 'Bash'] }),
  },
  codex: {
    name: 'AGENTS.md',
    run: (box) =>
      runCodex(box, {
        prompt,
        script: [{ code: `text(await tools.exec_command({cmd: "${command}"}))` }],
        args: ['--dangerously-bypass-hook-trust', '--sandbox', 'danger-full-access'],
      }),
  },
  gemini: {
    name: 'GEMINI.md',
    run: (box) => runGemini(box, { prompt, script: calling('run_shell_command'), args: ['--yolo'] }),
  },
};

describe("the panel's receipts", () => {
  for (const [id, { name, run }] of Object.entries(CLIENTS)) {
    it(`find their prompt and command in the transcript of ${id}`, async () => {
      const box = await slimmedSandbox([], { name, text: TRIGGERED_HANDBOOK });
      await box.json(['init', '--client', id]);
      await run(box);
      const { history } = new Panel({ paths: resolvePaths({}, box.env) });
      const receipts = history.receipts(FIRST_PAGE).items;
      expect(receipts.map(({ number }) => history.details(number).cause)).to.deep.equal([
        { kind: 'command', text: command },
        { kind: 'prompt', text: prompt },
      ]);
      expect(history.conversations(FIRST_PAGE).items[0]).to.include({ client: id, project: 'project' });
    });
  }
});
