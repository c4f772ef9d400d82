import { expect } from 'chai';
import { readSlimmed } from '../../src/lib/topics/slimmed.js';
import { about, createProject, padded } from './support.js';

const TEXT = padded(`## Vans\n\n${about('van', 3)}`);
const ENTRY = /^- ([\w-]+\.md): (.*)$/gm;

function slimmed() {
  const project = createProject({ 'CLAUDE.md': TEXT });
  project.apply();
  const core = () => project.snapshot()['CLAUDE.md'];
  const listed = () => readSlimmed(project.at('CLAUDE.md'), project.project).topics.map(({ file }) => file);
  return { ...project, core, listed };
}

describe('an index that a maintainer has arranged', () => {
  const arrangements = {
    'under subheadings': (core) => {
      let count = 0;
      return core.replace(ENTRY, (line) => (count++ % 4 === 0 ? `\n### Group ${count}\n\n${line}` : line));
    },
    'as links': (core) => core.replace(ENTRY, '- [The page](.thrift/topics/$1): $2'),
    'as a table': (core) => core.replace(ENTRY, '| $1 | $2 |').replace('\n| ', '\n| File | When |\n| -- | -- |\n| '),
    'wrapped before a capital': (core) =>
      core.replace(/^- vans\.md: .*/m, `- vans.md: ${'changing vans, '.repeat(4)}or the Nosh\n  Market app.`),
  };
  for (const [name, arrange] of Object.entries(arrangements)) {
    it(`${name} still lists its topics, survives a slim, and goes with --undo`, () => {
      const project = slimmed();
      const topics = project.listed();
      project.edit('CLAUDE.md', arrange);
      const arranged = project.core();
      expect(project.listed()).to.deep.equal(topics);
      project.apply();
      expect(project.core()).to.equal(arranged);
      project.undo();
      expect(project.snapshot()).to.deep.equal({ 'CLAUDE.md': TEXT });
    });
  }

  it('no longer lists a topic that is commented out', () => {
    const project = slimmed();
    project.edit('CLAUDE.md', (core) => core.replace(/^- vans\.md.*/m, '<!--\n$&\n-->'));
    expect(project.listed().join()).to.include('.md').and.not.include('vans.md');
  });

  for (const block of ['## Mapkit\n\nTiles.', '- AGENTS.md: see']) {
    it(`leaves a block that a tool appended as it is: ${JSON.stringify(block)}`, async () => {
      const project = slimmed();
      const appended = `<!-- BEGIN X -->\n${block}\n<!-- END X -->\n`;
      project.edit('CLAUDE.md', (core) => `${core}\n${appended}`);
      await project.json(['slim', '--replan', '--apply']);
      expect(project.core()).to.include(appended);
      project.undo();
      expect(project.snapshot()).to.deep.equal({ 'CLAUDE.md': `${TEXT}\n${appended}` });
    });
  }
});
