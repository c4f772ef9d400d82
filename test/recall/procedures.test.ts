import { expect } from 'chai';
import fc from 'fast-check';
import { createSandbox } from '../support/sandbox.js';
import { memoryIn } from '../support/workspace.js';

const HOLE = '[steps omitted]';
const STEPS = [
  'Unplug the printer.',
  'Hold the feed button for ten seconds, until the light has blinked twice and then turned a steady orange.',
  'Plug the printer in.',
  'Wait until the test page has come out and the fan has stopped, which can take a minute or two.',
];
const FORMS = {
  numbers: (step, at) => `${at + 1}. ${step}`,
  ones: (step) => `1. ${step}`,
  labels: (step, at) => `**Step ${at + 1}:** ${step}\n`,
  headings: (step, at) => `### Step ${at + 1}\n\n${step}\n`,
};
const guide = (form) => memoryIn(createSandbox({ 'AGENTS.md': `## Printer\n\n${STEPS.map(form).join('\n')}\n` }));

describe('recalling a procedure', () => {
  for (const [name, form] of Object.entries(FORMS)) {
    it(`marks each hole in steps written as ${name}, within any budget`, () => {
      const memory = guide(form);
      const holds = (budgetTokens) => {
        const { text, receipt } = memory.recall('reset the printer', { budgetTokens });
        const shown = text
          .split('\n')
          .flatMap((line) => (line === HOLE ? '_' : STEPS.some((it) => line.includes(it)) ? 's' : []));
        const wanted = STEPS.map((step) => (text.includes(step) ? 's' : '_')).join('');
        expect(shown.join('')).to.equal(text === '' ? '' : wanted.replace(/_+/g, '_'));
        expect(receipt.injectedTokens).to.be.at.most(budgetTokens);
      };
      fc.assert(fc.property(fc.integer({ min: 10, max: 110 }), holds), {
        seed: 17,
        numRuns: 25,
        examples: [[30], [40]],
      });
    });
  }

  it('marks nothing in a list of bullets', () => {
    const { text } = guide((step) => `- ${step}`).recall('reset the printer', { budgetTokens: 30 });
    expect(text).to.include(STEPS[2]).and.not.include(HOLE);
  });
});
