import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { undoSlim } from '../../src/lib/slim/undo.js';
import { savingOf } from '../../src/lib/topics/saving.js';
import { readSlimmed } from '../../src/lib/topics/slimmed.js';
import { referenceTokens } from '../support/tokens.js';
import { about, createProject, GUIDE, snapshot } from './support.js';

const DATABASE = '.thrift/topics/database.md';
const TIDES = '.thrift/topics/tides.md';

function slimmed(files?) {
  const project = createProject(files);
  project.apply();
  return project;
}

function undone(project) {
  project.undo();
  return project.read('CLAUDE.md');
}

describe('slim --undo', () => {
  for (const [autocrlf, expected] of [
    ['false', GUIDE],
    ['true', GUIDE.replaceAll('\n', '\r\n')],
  ]) {
    it(`works in another clone, with core.autocrlf=${autocrlf}`, () => {
      const project = slimmed();
      project.git(['add', '.']);
      project.git(['commit', '-qm', 'Slim']);
      project.git(['clone', '-q', '-c', `core.autocrlf=${autocrlf}`, '.', '../clone']);
      const cwd = path.join(project.root, 'clone');
      undoSlim(undefined, { cwd, env: { ...project.env, HOME: path.join(project.root, 'other home') } });
      expect(snapshot(cwd)).to.deep.equal({ 'CLAUDE.md': expected });
      expect(fs.existsSync(path.join(cwd, '.thrift'))).to.equal(false);
    });
  }

  const edits = {
    'a changed line of a topic': [DATABASE, 'two seconds', 'five seconds'],
    'a changed line that holds a link': [DATABASE, 'The schema lives', 'The schema is'],
    'a changed line of the core': ['CLAUDE.md', 'make check', 'make verify'],
    'a new item': [DATABASE, 'after a booking.\n', 'after a booking.\n- Backups run at noon.\n'],
    'a new paragraph': [TIDES, '## Tides\n\n', '## Tides\n\nGauges report hourly.\n\n'],
    'a deleted item': ['CLAUDE.md', '- Follow the existing patterns of the module you are in.\n', ''],
    'a heading renamed in one of its two places': ['CLAUDE.md', '## Database', '## Storage'],
    "a heading renamed in the topic's copy": [DATABASE, '## Database', '## Storage'],
    'a new item of the core': ['CLAUDE.md', 'been merged.\n', 'been merged.\n- Never drop a table.\n'],
    'new cues': [DATABASE, '## Database\n', '## Database\n<!-- thrift:cues sql -->\n'],
  };
  for (const [name, [file, before, after]] of Object.entries(edits)) {
    it(`carries along ${name}`, () => {
      const project = slimmed();
      project.edit(file, (text) => text.replace(before, after));
      expect(project.undo().files).to.deep.equal([{ file: 'CLAUDE.md', topics: 6, editedLines: 1 }]);
      expect(project.read('CLAUDE.md')).to.equal(GUIDE.replace(before, after));
    });
  }

  it('puts what was appended to the core at the end, and a section appended to a topic after its own', () => {
    const guide = GUIDE.replace('## Tides', 'Never drop a table.\n\n## Tides');
    const project = slimmed({ 'CLAUDE.md': guide });
    project.edit('CLAUDE.md', (text) => `${text}\n## Last\n\nWords.\n`);
    project.edit(DATABASE, (text) => `${text}\n## Cache\n\nSee [notes](../../docs/cache.md).\n`);
    const expected = guide.replace('## Tides', '## Cache\n\nSee [notes](docs/cache.md).\n\n## Tides');
    expect(undone(project)).to.equal(`${expected}\n## Last\n\nWords.\n`);
  });

  it("keeps a topic's heading when the core's part of that section is replaced", () => {
    const project = slimmed();
    project.edit('CLAUDE.md', (text) => text.replace(/## Database\n\n.*/, '## Tone\n\n- Be brief.'));
    expect(undone(project)).to.include('## Database\n\n- The schema').and.include('## Tone\n\n- Be brief.');
  });

  it('stops at a missing topic, unless its line in the index is gone too', () => {
    const project = slimmed();
    fs.rmSync(project.at(TIDES));
    expect(project.undo).to.throw(/tides\.md, which does not exist\. Restore it from git/);
    project.edit('CLAUDE.md', (text) => text.replace(/.*tides\.md.*\n/, ''));
    expect(undone(project)).to.equal(GUIDE.replace(`## Tides\n\n${about('tide')}\n\n`, ''));
  });

  it('still works once the index is deleted', () => {
    const project = slimmed();
    project.edit('CLAUDE.md', (text) => text.slice(0, text.indexOf('\n## More')));
    expect(undone(project)).to.equal(GUIDE);
  });

  it('needs no record', () => {
    const project = slimmed();
    fs.rmSync(project.at('.thrift/slim.json'));
    expect(undone(project)).to.equal(GUIDE);
  });

  it('follows a file that was renamed and left an import behind', () => {
    const project = slimmed();
    fs.renameSync(project.at('CLAUDE.md'), project.at('AGENTS.md'));
    fs.writeFileSync(project.at('CLAUDE.md'), '@AGENTS.md\n');
    project.undo();
    expect(project.snapshot()).to.deep.equal({ 'AGENTS.md': GUIDE, 'CLAUDE.md': '@AGENTS.md\n' });
  });

  it('leaves the topics for a copy that still needs them', () => {
    const project = slimmed();
    fs.copyFileSync(project.at('CLAUDE.md'), project.at('AGENTS.md'));
    project.undo('CLAUDE.md');
    expect(project.read(TIDES)).to.include('tide stage');
    project.undo('AGENTS.md');
    expect(project.snapshot()).to.deep.equal({ 'AGENTS.md': GUIDE, 'CLAUDE.md': GUIDE });
  });

  it("leaves the team's own files in .thrift alone", () => {
    const files = { '.thrift/topics/tides.md': 'Ours.\n', 'CLAUDE.md': GUIDE };
    const project = slimmed(files);
    expect(project.read('.thrift/topics/tides-2.md')).to.include('tide stage');
    project.undo();
    expect(project.snapshot()).to.deep.equal(files);
  });
});

describe('slimming again', () => {
  it("changes nothing, and remembers the user's choices", () => {
    const project = createProject();
    const { line } = project.plan().sections.find(({ title }) => title === 'Tides');
    project.apply(undefined, new Map([[line, 'keep']]));
    const before = project.snapshot();
    expect(before['CLAUDE.md']).to.include(about('tide'));
    expect(project.apply().status).to.equal('unchanged');
    expect(project.snapshot()).to.deep.equal(before);
  });

  it('moves a new section, keeps a new rule, and leaves edited topics as they are', () => {
    const project = slimmed();
    const addition = `\n## Fuel\n\n${about('fuel')}\n\n## Tone\n\n- Never shout.\n`;
    project.edit('CLAUDE.md', (text) => text + addition);
    project.edit(TIDES, (text) => text.replace('stage 1', 'stage one'));
    const tides = project.read(TIDES);
    expect(project.apply().status).to.equal('applied');
    expect(project.read('CLAUDE.md'))
      .to.include('Never shout')
      .and.include('fuel.md: Fuel')
      .and.not.include('fuel stage');
    expect(project.read(TIDES)).to.equal(tides);
    expect(undone(project)).to.equal(GUIDE.replace('tide stage 1', 'tide stage one') + addition);
  });

  it('brings a topic back once it is marked always', () => {
    const project = slimmed();
    project.edit(TIDES, (text) => text.replace('\n', '\n<!-- thrift:always -->\n'));
    project.apply();
    expect(project.read('CLAUDE.md')).to.include(about('tide'));
    expect(project.snapshot()).to.not.have.property(TIDES);
  });
});

describe('the saving of a slimmed file', () => {
  it('is what left the file, and only while it is away', () => {
    const project = slimmed();
    const read = () => readSlimmed(project.at('CLAUDE.md'), project.project);
    const { movedTokens, indexTokens } = savingOf(read());
    const dropped = referenceTokens(GUIDE.trim()) - referenceTokens(project.read('CLAUDE.md').trim());
    expect(movedTokens - indexTokens).to.be.closeTo(dropped, 5);

    project.edit(TIDES, () => '');
    expect(savingOf(read()).movedTokens).to.equal(movedTokens - referenceTokens(`## Tides\n\n${about('tide')}`));
    project.edit('CLAUDE.md', () => GUIDE);
    expect(read()).to.equal(undefined);
  });
});
