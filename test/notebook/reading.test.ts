import { expect } from 'chai';
import { DEFAULT_CLIENT } from '../../src/lib/clients/registry.js';
import { notebooksLoadedFor } from '../../src/lib/notebook/loaded.js';
import { readJsonLines, writeFiles } from '../support/sandbox.js';
import { referenceTokens } from '../support/tokens.js';
import { createDesk, definitionOf, NOTEBOOK, numbered, stamped } from './desk.js';

describe('reading a notebook', () => {
  it('returns the newest whole entries within any budget', () => {
    const desk = createDesk({ [NOTEBOOK]: stamped(10) });
    for (let budgetTokens = 0; budgetTokens < 330; budgetTokens += 7) {
      const { text, lines, omittedLines } = desk.read({ budgetTokens });
      expect(referenceTokens(text)).to.be.at.most(budgetTokens);
      expect(omittedLines > 0).to.equal(text !== stamped(10));
      expect(lines).to.equal(41);
      if (budgetTokens > 40) expect(text).to.match(/^# Scout\n\n## \[.*\]\nFinding \d begins[\s\S]*Finding 9 ends.\n$/);
    }
  });

  it('refuses a write that would remove what the last read left out', () => {
    const desk = createDesk({ [NOTEBOOK]: stamped(10) });
    const { text } = desk.read({ budgetTokens: 80 });
    expect(() => desk.write(text)).to.throw(/that the last read left out/);
    expect(desk.textOf()).to.equal(stamped(10));
    desk.read();
    expect(desk.write(text).removedLines).to.be.above(20);
  });

  for (const [limitedBy, controls] of Object.entries({
    'kill-switch': '{"killSwitch":true}',
    muted: '{"agentDisabled":{"Scout":true}}',
    'agent-budget': '{"agentBudgets":{"scout":2}}',
    'damaged-controls': '{',
  })) {
    it(`is withheld by ${limitedBy}, and cannot then be replaced without a backup`, () => {
      const desk = createDesk({ [NOTEBOOK]: stamped(3) });
      writeFiles(desk.thriftHome, { 'control.json': controls });
      expect(desk.read()).to.include({ text: '', limitedBy, omittedLines: 13 });
      expect(desk.search('finding')).to.deep.include({ matches: [], limitedBy });
      expect(() => desk.write('# Fresh')).to.throw(/left out/);
      expect(desk.write('# Fresh', { backup: true }).lines).to.equal(1);
    });
  }

  it('searches literally, in any case, and stops at 20', () => {
    const long = `${'x '.repeat(2000)}needle ${'y '.repeat(2000)}`;
    const desk = createDesk({ [NOTEBOOK]: `a.c (ÉTÉ)\nabc\n${long}\n${numbered(25, (at) => `hay ${at}`)}` });
    expect(desk.search('A.C (été').matches.map(({ line }) => line)).to.deep.equal([1]);
    expect(desk.search('a.c').totalMatches).to.equal(1);
    expect(desk.search('needle').matches[0].text).to.include('needle').and.have.length.below(410);
    const { matches, totalMatches } = desk.search('HAY');
    expect([matches.length, totalMatches]).to.deep.equal([20, 25]);
  });

  it('meters a read as a run, and a search as a cost', () => {
    const desk = createDesk({ [NOTEBOOK]: stamped(10) });
    const injectedTokens = referenceTokens(desk.read({ budgetTokens: 80 }).text);
    desk.search('Finding 3');
    const [read, search] = readJsonLines(desk.meterPath);
    const baselineTokens = referenceTokens(stamped(10));
    expect(read).to.include({ agentId: 'scout', injectedTokens, baselineTokens, netTokens: -injectedTokens });
    expect(search).to.include({ kind: 'ledger', savedTokens: 0 });
    expect(search.netTokens).to.be.below(0);
  });

  it("is recalled, archive and all, for its own agent and no other's", async () => {
    const desk = createDesk({ [NOTEBOOK]: '# Scout\n- The moat is wide.\n' });
    desk.write(`# Scout\n\n## Walls\n- The drawbridge sticks in frost.\n\n${stamped(60).slice(9)}`);
    const recalled = async (...args) => (await desk.json(['recall', ...args])).text;
    expect(await recalled('drawbridge', '--agent-id', 'Scout'))
      .to.include('MEMORY.archive.md')
      .and.include('frost');
    expect(await recalled('moat', '--agent-id', 'scout')).to.equal('');
    expect(await recalled('drawbridge', '--agent-id', 'other')).to.equal('');
    expect(await recalled('drawbridge')).to.equal('');
  });

  it('counts as loaded only for an agent whose definition says `memory: project`', () => {
    const desk = createDesk({ [NOTEBOOK]: 'x' });
    expect(notebooksLoadedFor(DEFAULT_CLIENT, 'scout', desk.place)).to.deep.equal([]);
    writeFiles(desk.project, { '.claude/agents/s.md': definitionOf('scout', 'user') });
    expect(notebooksLoadedFor(DEFAULT_CLIENT, 'scout', desk.place)).to.deep.equal([]);
    writeFiles(desk.project, { '.claude/agents/s.md': definitionOf('scout') });
    expect(notebooksLoadedFor(DEFAULT_CLIENT, 'Scout', desk.place)).to.deep.equal([desk.fileAt()]);
    expect(notebooksLoadedFor(DEFAULT_CLIENT, 'other', desk.place)).to.deep.equal([]);
  });
});
