import { expect } from 'chai';
import { sum } from '../../src/lib/base/values.js';
import { numberedLines } from '../clients/lay-out.js';
import { createSandbox } from '../support/sandbox.js';
import { referenceTokens } from '../support/tokens.js';
import { requestTokens, runClaude, runCodex, runGemini } from './support/wire.mjs';

const RULES = numberedLines(400, 'Always follow house rule');
const FILE = numberedLines(300, 'export const value =');
const FILES = { 'CLAUDE.md': RULES, 'AGENTS.md': RULES, 'GEMINI.md': RULES, 'big.txt': FILE };

/** The mock bills each request by its real size. */
function billing(field, replies) {
  return replies.map((reply) => {
    const rule = { ...reply, when: (request) => Object.assign(rule, { usage: { [field]: requestTokens(request) } }) };
    return rule;
  });
}

const RUNS = {
  'Claude Code': (box) => {
    const tools = [{ name: 'Bash', input: { command: 'cat big.txt' } }];
    return runClaude(box, { script: billing('input_tokens', [{ tools }, {}]) });
  },
  Codex: (box) => {
    const code = 'text((await tools.exec_command({cmd: "cat big.txt"})).output)';
    const args = ['--dangerously-bypass-approvals-and-sandbox'];
    return runCodex(box, { args, script: billing('input_tokens', [{ code }, {}]) });
  },
  'Gemini CLI': (box) => {
    const tools = [{ name: 'run_shell_command', input: { command: 'cat big.txt' } }];
    return runGemini(box, { args: ['--yolo'], script: billing('promptTokenCount', [{ tools }, {}]) });
  },
};

describe('thrift usage, on a real transcript', () => {
  for (const [name, run] of Object.entries(RUNS)) {
    it(`finds what ${name} really sent, and why`, async () => {
      const box = createSandbox(FILES);
      const sizes = (await run(box)).requests.map(requestTokens);
      const report = await box.json(['usage']);
      const tokensOf = (id) => report.causes.find((cause) => cause.id === id).tokens;
      const [rules, growth] = [2 * referenceTokens(RULES), sizes[1] - sizes[0]];
      expect(report.totalTokens).to.equal(sum(sizes, (size: number) => size + 5));
      expect(tokensOf('instructions')).to.be.closeTo(rules, rules * 0.1);
      expect(tokensOf('tool-results')).to.be.closeTo(growth, growth * 0.1);
      expect(tokensOf('other')).to.be.below(report.totalTokens * 0.01);
      expect(report.files[0].name).to.match(/big\.txt$/);
      expect(report.skippedLines).to.include({ torn: 0, unknown: 0 });
    });
  }
});
