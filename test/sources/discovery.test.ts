import { expect } from 'chai';
import { findSources } from '../../src/lib/memory/sources/discover.js';
import { createSandbox } from '../support/sandbox.js';
import { memoryIn } from '../support/workspace.js';

const notes = (count, nameOf) => Object.fromEntries(Array.from({ length: count }, (_, at) => [nameOf(at), 'A note.']));

describe('finding sources', () => {
  it("reads Codex's override and Copilot's scoped instructions", () => {
    const files = {
      'AGENTS.override.md': 'Tips are untaxed.',
      '.github/instructions/pay.instructions.md': 'Tips are paid on Fridays.',
    };
    expect(memoryIn(createSandbox(files)).texts('tips')).to.have.members(Object.values(files));
  });

  for (const [layout, nameOf] of Object.entries({
    'one folder': (at) => `memory/qa/${at}.md`,
    'many folders': (at) => `memory/qa/${at % 25}/${at}.md`,
    '.thrift': (at) => `.thrift/${at}.md`,
  })) {
    it(`bounds a hook's search among many notes in ${layout}, and still finds the topics`, () => {
      const kept = { '.thrift/topics/maps.md': 'Maps.', '.thrift/memories.md': 'Tips.' };
      const { project } = createSandbox({ ...notes(600, nameOf), ...kept });
      const place = { root: project, cwd: project };
      const hurry = { crowded: new Set<string>() };
      const names = findSources(place, 'qa', undefined, hurry).map(({ name }) => name);
      expect(names).to.include.members(Object.keys(kept)).and.have.length.below(300);
      expect(hurry.crowded).to.not.be.empty;
      expect(findSources(place, 'qa')).to.have.length(602);
    });
  }

  it("finds an agent's folder in a hurry among many other files", () => {
    const { project } = createSandbox({ ...notes(600, (at) => `memory/${at}.md`), 'memory/qa/a.md': 'A note.' });
    expect(findSources({ root: project, cwd: project }, 'qa', undefined, { crowded: new Set() })).to.have.length(1);
  });
});
