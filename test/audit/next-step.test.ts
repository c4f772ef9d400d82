import { expect } from 'chai';
import { planSlim } from '../../src/lib/slim/planner.js';
import { numberedLines } from '../clients/lay-out.js';
import { createSandbox } from '../support/sandbox.js';
import { auditOf, clientOf } from './run.js';

const AREAS = ['Billing', 'Search', 'Exports', 'Webhooks', 'Reports', 'Imports', 'Emails', 'Uploads'];
const handbook = (lines) =>
  `# Shop\n\n${AREAS.map((area) => `## ${area} internals\n\n${numberedLines(lines, `- The ${area} worker stores its state in table`)}\n`).join('\n')}`;

describe("the audit's next step", () => {
  it("is slim, with the plan's net saving, for the file that a link leads to", () => {
    const text = handbook(30);
    const { next } = auditOf({ files: { 'our rules.md': text }, links: { 'CLAUDE.md': 'our rules.md' } });
    expect(next.netSavedTokens).to.be.above(1000).and.equal(planSlim(text).netSavedTokens);
    expect(next.savedAfterReadingTokens).to.equal(planSlim(text).savedAfterReadingTokens);
    expect(next.message).to.match(/once an agent has read .* at the start/);
    expect(next.command).to.match(/^thrift slim ['"]our rules.md['"]$/);
  });

  for (const name of ['CLAUDE.md', 'CLAUDE.local.md']) {
    it(`promises what slim then saves on ${name}, and does not offer it twice`, async () => {
      const box = createSandbox({ [name]: handbook(30) });
      const before = await box.json(['audit']);
      const applied = await box.json(['slim', name, '--apply']);
      const after = await box.json(['audit']);
      const dropped = before.clients[0].startTokens - after.clients[0].startTokens;
      expect(before.next.netSavedTokens)
        .to.equal(applied.netSavedTokens)
        .and.equal(dropped - applied.standingTokens);
      expect(after.next.message).to.include('Already slimmed');
      expect(after.clients[0].files.filter(({ load }) => load === 'on-demand')).to.have.length(applied.topics.length);
      expect([after.unloaded, after.findings]).to.deep.equal([[], []]);
    });
  }

  it('takes no credit for text that the client cuts anyway', () => {
    const report = auditOf({ files: { 'AGENTS.md': handbook(200) } }, { client: 'codex' });
    expect(report.next.netSavedTokens).to.be.within(1, clientOf(report, 'codex').startTokens);
  });

  it('is a plan by an agent where the rules can move too little', () => {
    const { next } = auditOf({
      files: { 'CLAUDE.md': `# Shop\n\n## Rules\n\n${numberedLines(300, '- Never skip step')}` },
    });
    expect(next).to.include({ command: 'thrift slim CLAUDE.md --with claude', netSavedTokens: 0 });
  });

  it("is not slim for a small file or for the user's global one", () => {
    const { next } = auditOf({ files: { 'CLAUDE.md': handbook(2), '~/.claude/CLAUDE.md': handbook(30) } });
    expect(next.netSavedTokens).to.equal(0);
    expect(next.command).to.not.include('slim');
  });
});
