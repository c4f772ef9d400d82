// What unload.test.ts does not weigh: output styles, and the clients that keep no history which Thrift reads.
import { expect } from 'chai';
import { numberedLines } from '../clients/lay-out.js';
import { createSandbox } from '../support/sandbox.js';
import { described, FURNISHINGS, put, skills, weigh, weighBare } from './support/furnished.mjs';

describe('the standing total', () => {
  it("includes Claude Code's output style, and only the skills that it lists", async () => {
    const box = createSandbox();
    const bare = await weighBare('claude-code', box);
    const skill = (name, field) => described(name, 3).replace('\n', `\n${field}\n`);
    put(box, {
      '.claude/settings.json': { outputStyle: 'Terse' },
      '.claude/output-styles/short.md': `---\nname: Terse\nkeep-coding-instructions: true\n---\n${numberedLines(150)}`,
      '.claude/skills/SKILL.md': described('stray', 3),
      '.claude/skills/everywhere/SKILL.md': skill('everywhere', 'paths: "**"'),
      '.claude/skills/manual/SKILL.md': skill('manual', 'disable-model-invocation: yes'),
    });
    const sent = (await weigh('claude-code', box)) - bare;
    const [{ standingTokens, standing }] = (await box.json(['audit', '--client', 'claude-code'])).clients;
    console.log(`      audit ${standingTokens}, wire ${sent}`);
    expect(standingTokens).to.be.closeTo(sent, Math.max(100, sent / 20));
    expect(standing.filter(({ kind }) => kind === 'skill').map(({ name }) => name)).to.deep.equal(['everywhere']);
  });

  for (const id of ['copilot-cli', 'opencode']) {
    it(`is what files, skills, agents and servers add in ${id}`, async () => {
      const box = createSandbox();
      const bare = await weighBare(id, box);
      put(box, { ...skills(id, 6), ...FURNISHINGS[id].others(box) });
      const sent = (await weigh(id, box)) - bare;
      const [{ standingTokens }] = (await box.json(['audit', '--client', id, '--probe', '--yes'])).clients;
      console.log(`      audit ${standingTokens}, wire ${sent}`);
      expect(standingTokens).to.be.closeTo(sent, Math.max(100, sent / 20));
    });
  }
});
