import fs from 'node:fs';
import { expect } from 'chai';
import { SlimFile } from '../../src/lib/slim/slim.js';
import { fixturePath } from '../support/sandbox.js';
import { createProject } from './support.js';

/** A repository as release 0.1.0 slimmed it. */
function slimmedEarlier(fixture, source) {
  const stored = (name) => fs.readFileSync(fixturePath('slim', fixture, name));
  const topics = JSON.parse(stored('slim.json').toString()).files[0].topics.map(({ path }) => [
    path,
    stored(path.slice(15).replace('.md', '.txt')),
  ]);
  const project = createProject({
    [source]: stored('core.txt'),
    '.thrift/slim.json': stored('slim.json'),
    ...Object.fromEntries(topics),
  });
  return { ...project, original: stored('original.txt').toString('latin1') };
}

describe('a slim of format version 1', () => {
  const BIKE = 'apps/bike/CLAUDE.md';

  for (const [fixture, source] of [
    ['version-1', 'CLAUDE.md'],
    ['version-1-nested', BIKE],
  ]) {
    it(`is left as it is by another slim of ${source}, and undone byte for byte`, () => {
      const project = slimmedEarlier(fixture, source);
      const before = project.snapshot();
      const { status, notes } = project.apply(source);
      expect([status, project.snapshot()]).to.deep.equal(['unchanged', before]);
      expect(notes.join()).to.include('--replan');
      project.undo();
      expect(project.snapshot()).to.deep.equal({ [source]: project.original });
    });
  }

  it('is undone with its edits in place', () => {
    const project = slimmedEarlier('version-1', 'CLAUDE.md');
    const change = (text) =>
      text.replace('the coast.', 'the bay.\n  - Kiel is first.').replace('chart datum', 'the datum');
    project.edit('.thrift/topics/tides.md', change);
    expect(project.undo().files[0].editedLines).to.equal(3);
    expect(project.read('CLAUDE.md')).to.match(
      /the bay\.\n {2}- Kiel is first\.\n- Never round.*\n- Levels.*the datum/,
    );
  });

  it('keeps an edit of its index when a new section moves', () => {
    const project = slimmedEarlier('version-1', 'CLAUDE.md');
    const fuel = '\n## Fuel\n<!-- thrift:on-demand -->\n\nDiesel is sold by the litre.\n';
    project.edit('CLAUDE.md', (text) => text.replace('tides.md: Tides', '$&, gauges') + fuel);
    project.apply();
    expect(project.read('CLAUDE.md')).to.include('- tides.md: Tides, gauges\n- fuel.md: Fuel');
  });

  it('is undone from the root after its package was renamed', () => {
    const project = slimmedEarlier('version-1-nested', BIKE);
    fs.renameSync(project.at('apps/bike'), project.at('apps/cycle'));
    project.undo();
    expect(project.snapshot()).to.deep.equal({ 'apps/cycle/CLAUDE.md': project.original });
  });

  it('serves its own package, and only while its index lists the topic', async () => {
    const project = slimmedEarlier('version-1-nested', BIKE);
    fs.mkdirSync(project.at('apps/car'));
    const recalled = async (folder) =>
      (await project.run(['recall', 'delivery radius'], { cwd: project.at(folder) })).stdout;
    expect(await recalled('apps/bike')).to.include('3 km');
    expect(await recalled('apps/car')).to.not.include('3 km');
    project.edit(BIKE, (text) => text.replace(/^- .*Delivery.*\n/m, ''));
    expect(await recalled('apps/bike')).to.not.include('3 km');
  });

  it('is planned afresh by one command, and then still undone byte for byte', () => {
    const project = slimmedEarlier('version-1-nested', BIKE);
    expect(new SlimFile(BIKE, project.place).job({ replan: true }).apply().status).to.equal('applied');
    expect(Object.keys(project.snapshot()).filter((file) => !file.startsWith('apps/bike/'))).to.deep.equal([]);
    expect(project.read('apps/bike/.thrift/topics/maps.md')).to.include('3: the spaM job');
    project.undo();
    expect(project.snapshot()).to.deep.equal({ [BIKE]: project.original });
  });
});
