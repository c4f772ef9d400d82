import { expect } from 'chai';
import { createSandbox } from '../support/sandbox.js';
import { startMock } from './support/mock.mjs';
import { newestText, occurrences, runClaude, runCodex, runGemini } from './support/wire.mjs';

const RULE = 'Invoices are numbered by quarter.';

describe('the real clients against the mock', () => {
  it('shows what Claude Code sends over tool calls and a compaction', async () => {
    const box = createSandbox({ 'CLAUDE.md': RULE, 'notes.txt': 'A line to read.' });
    const script = [{ when: 'open the notes', tools: [{ name: 'Read', input: { file_path: 'notes.txt' } }] }];
    const { requests } = await runClaude(box, { prompts: ['open the notes', '/compact', 'go on'], script });
    expect(requests.map((request) => occurrences(request, RULE))).to.deep.equal([1, 1, 1, 1]);
    expect(newestText(requests[1])).to.include('A line to read.');
    expect(occurrences(requests[3], 'The work so far.')).to.equal(1);
  });

  it('sends the client to the server that `through` starts', async () => {
    const other = await startMock();
    const { requests } = await runClaude(createSandbox(), { through: () => other });
    expect([requests.length, other.requests.length]).to.deep.equal([0, 1]);
  });

  it('shows what Codex sends', async () => {
    const { requests } = await runCodex(createSandbox({ 'AGENTS.md': RULE }));
    expect(occurrences(requests[0], RULE)).to.equal(1);
  });

  it('shows what Gemini CLI sends', async () => {
    const { requests } = await runGemini(createSandbox({ 'GEMINI.md': RULE }));
    expect(occurrences(requests[0], RULE)).to.equal(1);
  });
});
