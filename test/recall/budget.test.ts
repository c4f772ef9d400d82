import { expect } from 'chai';
import fc from 'fast-check';
import { COMPACT_JSON_FORMAT, RECORDS_JSON_FORMAT, TEXT_FORMAT } from '../../src/lib/memory/recall/formats.js';
import { createSandbox, readJsonLines, writeFiles } from '../support/sandbox.js';
import { referenceTokens } from '../support/tokens.js';
import { memoryIn } from '../support/workspace.js';

describe('the budget', () => {
  it('holds for what is emitted, in any script and format, with a receipt that adds up', () => {
    const sandbox = createSandbox();
    const unit = fc.oneof(
      fc.string({ unit: 'grapheme', maxLength: 2 }),
      fc.constantFrom(' cache ', '发布', '\n', '"', '\\', '<|endoftext|>', '\x1b[2J'),
    );
    const texts = fc.sample(fc.string({ unit, minLength: 3, maxLength: 40 }), { seed: 3, numRuns: 80 });
    writeFiles(sandbox.project, {
      'AGENTS.md': texts
        .slice(40)
        .map((text, at) => `${at % 5 ? '-' : '##'} ${text}\n`)
        .join('\n'),
    });
    const memory = memoryIn(sandbox);
    for (const [at, text] of texts.slice(0, 40).entries()) memory.remember(`${at} ${text}`, { pinned: at % 13 === 0 });

    const request = fc.record({
      task: fc.constantFrom(undefined, 'cache', '发布'),
      budgetTokens: fc.integer({ min: 0, max: 900 }),
      maxCharacters: fc.option(fc.integer({ min: 0, max: 1500 }), { nil: undefined }),
      format: fc.constantFrom(TEXT_FORMAT, COMPACT_JSON_FORMAT, RECORDS_JSON_FORMAT),
    });
    const property = fc.property(request, ({ task, ...options }) => {
      const { text, receipt } = memory.recall(task, options);
      expect(receipt.injectedTokens).to.equal(referenceTokens(text)).and.be.at.most(options.budgetTokens);
      expect(text.length).to.be.at.most(options.maxCharacters ?? Number.POSITIVE_INFINITY);
      expect(receipt.savedTokens).to.equal(receipt.baselineTokens - receipt.injectedTokens);
      expect(receipt.skippedTokensForBudget).to.equal(receipt.relevantTokens - receipt.injectedTokens);
      expect(receipt.skippedTokensForBudget > 0).to.equal(receipt.skippedForBudget > 0);
      if (options.budgetTokens > 400 && options.maxCharacters === undefined) expect(text).to.not.equal('');
    });
    fc.assert(property, { seed: 11, numRuns: 250 });
  });

  it('reports pressure by how much relevant memory it left out', () => {
    const memory = memoryIn(createSandbox());
    for (const service of ['billing', 'search', 'mail', 'images'])
      memory.remember(`The ${service} cache expires after an hour.`);
    const whole = memory.recall('cache').receipt;
    const at = (budgetTokens) => memory.recall('cache', { budgetTokens }).receipt;
    expect(at(whole.injectedTokens)).to.include({
      budgetPressure: 'none',
      skippedForBudget: 0,
      hasMoreRelevantMemory: false,
    });
    expect(at(whole.injectedTokens - 1)).to.include({
      budgetPressure: 'low',
      skippedForBudget: 1,
      relevantTokens: whole.injectedTokens,
    });
    expect(at(10)).to.include({ budgetPressure: 'high', skippedForBudget: 3, hasMoreRelevantMemory: true });
  });

  it('passes over what is too long and goes on packing', () => {
    const memory = memoryIn(createSandbox());
    memory.remember(`Cache ${'cache notes '.repeat(200)}`, { pinned: true });
    memory.remember('The cache is per region.');
    expect(memory.texts('cache', { budgetTokens: 30 })).to.deep.equal(['The cache is per region.']);
  });

  it('counts exactly what the command prints, and meters it', async () => {
    const sandbox = createSandbox();
    await sandbox.json(['remember', 'Colours \x1b[31m come from the theme.']);
    const { stdout, stderr } = await sandbox.run(['recall', 'theme colours', '--agent-id', 'dev']);
    expect(stdout).to.contain('from the theme').and.not.contain('\x1b');
    expect(stderr).to.contain(`injected ${referenceTokens(stdout)} /`);
    expect(readJsonLines(sandbox.meterPath)[0]).to.include({
      agentId: 'dev',
      via: 'cli',
      injectedTokens: referenceTokens(stdout),
    });
  });

  for (const budget of ['-1', '2.5', 'lots']) {
    it(`refuses ${budget}`, async () => {
      const { code, stderr } = await createSandbox().run(['recall', 'x', `--budget=${budget}`]);
      expect(code).to.equal(1);
      expect(stderr).to.contain(`--budget must be a whole number, 0 or more; got "${budget}"`);
    });
  }
});
