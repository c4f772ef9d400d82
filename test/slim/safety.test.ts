import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { Project } from '../../src/lib/slim/project.js';
import { SlimFile } from '../../src/lib/slim/slim.js';
import { createSandbox, writeFiles } from '../support/sandbox.js';
import { about, createProject, GUIDE, snapshot } from './support.js';

const RECORD = '.thrift/slim.json';

/** Lets `work` make that many changes to the disk and no more, as if the process had died. True if it finished. */
function dyingAfter(changes, work) {
  const { write, remove } = Project.prototype;
  let left = changes;
  const mortal = (change) =>
    function (...args) {
      if (left-- <= 0) throw new Error('dead');
      return change.apply(this, args);
    };
  Object.assign(Project.prototype, { write: mortal(write), remove: mortal(remove) });
  try {
    work();
    return true;
  } catch (error) {
    if (error.message !== 'dead') throw error;
    return false;
  } finally {
    Object.assign(Project.prototype, { write, remove });
  }
}

/** What an agent can reach: the file, and the topics that its index names. */
function reachable(project) {
  const core = project.read('CLAUDE.md');
  const topics = (core.match(/(?<=^- )\S+\.md/gm) ?? []).map((name) => project.read(`.thrift/topics/${name}`));
  return [core, ...topics].join('\n').replaceAll('../../', '').split('\n');
}

describe('slim on a file past the limit', () => {
  it('names the limit, whether or not the file is named', async () => {
    const sandbox = createSandbox({ 'CLAUDE.md': '- A rule.\n'.repeat(420_000) });
    for (const args of [['slim'], ['slim', 'CLAUDE.md']]) {
      expect((await sandbox.run(args)).stderr).to.match(/CLAUDE\.md has 4200000 bytes; the limit is 4 MiB/);
    }
  });
});

describe('a crash of slim, at any write', () => {
  const extended = `${GUIDE}\n## Fuel\n\n${about('fuel')}\n`;
  const slimAndExtend = (project) => {
    project.apply();
    project.edit('CLAUDE.md', (text) => text + extended.slice(GUIDE.length));
  };
  for (const [name, before, action] of [
    ['--apply', (project) => project.edit('CLAUDE.md', () => extended), 'apply'],
    ['a second --apply', slimAndExtend, 'apply'],
    ['--undo', slimAndExtend, 'undo'],
  ]) {
    it(`during ${name} leaves every line in reach, and the next run clears up`, () => {
      const project = createProject();
      let changes = 0;
      for (let hasFinished = false; !hasFinished; changes++) {
        writeFiles(project.project, { 'CLAUDE.md': GUIDE });
        before(project);
        hasFinished = dyingAfter(changes, project[action]);
        expect(reachable(project)).to.include.members(extended.split('\n'));
        if (changes % 2 === 0)
          expect(
            project
              .apply()
              .topics.map((topic) => topic.path)
              .join(),
          ).to.not.include('-2.md');
        project.undo();
        expect(project.snapshot()).to.deep.equal({ 'CLAUDE.md': extended });
      }
      expect(changes).to.be.above(7);
    });
  }
});

describe('a write of slim that was killed', () => {
  it('has its temporary file removed by the next run', () => {
    const project = createProject();
    dyingAfter(2, project.apply);
    writeFiles(project.project, { [`.thrift/topics/.thrift-draft-${2 ** 22 + 1}-database`]: '## Data' });
    project.undo();
    expect(project.snapshot()).to.deep.equal({ 'CLAUDE.md': GUIDE });
  });
});

describe('the file that slim works on', () => {
  it('is the target of a link, which stays a link', () => {
    const project = createProject({ 'AGENTS.md': GUIDE });
    fs.symlinkSync('AGENTS.md', project.at('CLAUDE.md'));
    const { file, notes } = project.apply('CLAUDE.md');
    expect([file, notes]).to.deep.equal([
      'AGENTS.md',
      ['CLAUDE.md is a link to AGENTS.md, so slim works on AGENTS.md.'],
    ]);
    project.undo('CLAUDE.md');
    expect([fs.readlinkSync(project.at('CLAUDE.md')), project.read('AGENTS.md')]).to.deep.equal(['AGENTS.md', GUIDE]);
  });

  for (const named of ['CLAUDE.md', undefined]) {
    it(`is the one that CLAUDE.md imports, ${named ? 'when that is named' : 'by default'}`, () => {
      const files = { 'CLAUDE.md': '@docs/guide.md\n', 'docs/guide.md': GUIDE };
      const project = createProject(files);
      expect(project.apply(named).notes).to.deep.equal([
        'CLAUDE.md imports docs/guide.md, so slim works on docs/guide.md.',
      ]);
      expect(project.read('.thrift/topics/database.md')).to.include('(../../docs/db/schema.sql)');
      project.undo(named);
      expect(project.snapshot()).to.deep.equal(files);
    });
  }

  it('is one of several, each with its own topics', () => {
    const files = { 'AGENTS.md': GUIDE, 'CLAUDE.md': GUIDE };
    const project = createProject(files);
    expect(project.apply().notes).to.deep.equal(['AGENTS.md is large too. To slim it, name it or give --all.']);
    expect(project.apply('AGENTS.md').topics[0].path).to.equal('.thrift/topics/invoices-2.md');
    expect(project.undo().files).to.have.length(2);
    expect(project.snapshot()).to.deep.equal(files);
  });

  it('must not have changed since the plan', () => {
    const project = createProject();
    const job = new SlimFile(undefined, project.place).job();
    project.edit('CLAUDE.md', (text) => `${text}More.\n`);
    expect(job.apply).to.throw(/changed after the plan/);
    expect(project.snapshot()).to.deep.equal({ 'CLAUDE.md': `${GUIDE}More.\n` });
  });
});

describe('slim and private files', () => {
  for (const [name, ignored] of [
    ['CLAUDE.local.md', ''],
    ['CLAUDE.md', 'CLAUDE.md'],
  ]) {
    it(`keeps the topics of ${ignored ? 'an ignored file' : name} out of git`, () => {
      const files = { '.gitignore': ignored, [name]: GUIDE };
      const project = createProject(files);
      expect(project.apply(name).topics[0].path).to.equal('.thrift/local/topics/invoices.md');
      expect(project.git(['status', '--porcelain', '--untracked-files=all'])).to.not.include('.thrift');
      project.undo();
      expect(project.snapshot()).to.deep.equal(files);
    });
  }

  it("refuses the user's global file, also through a link", () => {
    const project = createProject({});
    writeFiles(project.home, { '.claude/CLAUDE.md': GUIDE });
    fs.symlinkSync(path.join(project.home, '.claude/CLAUDE.md'), project.at('CLAUDE.md'));
    for (const file of ['~/.claude/CLAUDE.md', 'CLAUDE.md', undefined]) {
      expect(() => project.apply(file)).to.throw(/your own file for every project/);
    }
  });

  it('warns when git would ignore shared topics', () => {
    const project = createProject({ 'CLAUDE.md': GUIDE, '.gitignore': '.thrift/\n' });
    expect(project.plan().notes.join()).to.include('other clones would lack the moved text');
  });
});

describe("slim in someone else's repository", () => {
  function beside(project) {
    const outside = path.join(project.root, 'outside');
    writeFiles(outside, { 'notes.md': GUIDE });
    return { outside, expectUntouched: () => expect(snapshot(outside)).to.deep.equal({ 'notes.md': GUIDE }) };
  }

  for (const [field, value] of [
    ['CLAUDE.md', '../outside/notes.md'],
    ['CLAUDE.md', '.git/notes.md'],
    ['"source"', '"topics": [{"path": ".thrift/topics/../../../outside/notes.md"}], "source"'],
    ['"source"', '"topics": [{"path": ".thrift/local/topics/tides.md"}], "source"'],
  ]) {
    it(`refuses a record that names ${value}`, () => {
      const project = createProject();
      const { expectUntouched } = beside(project);
      project.apply();
      project.edit(RECORD, (text) => text.replace(field, value));
      for (const action of [project.undo, project.apply]) expect(action).to.throw(/slim\.json is damaged/);
      expectUntouched();
    });
  }

  it('does not take an index that leads out of the project for one', () => {
    const index = '## More instructions\n\nIn `../.thrift/topics/`. Open them:\n\n- notes.md: all\n';
    const project = createProject({ 'CLAUDE.md': index, '../.thrift/topics/notes.md': GUIDE });
    expect(project.undo().files).to.deep.equal([]);
    expect(project.read('../.thrift/topics/notes.md')).to.equal(GUIDE);
  });

  it('refuses a record of a later version', () => {
    const project = createProject({ 'CLAUDE.md': GUIDE, [RECORD]: '{"version":3}' });
    expect(project.undo).to.throw(/newer Thrift/);
  });

  for (const [link, target] of [
    ['.thrift', ''],
    ['.thrift/topics', ''],
    [RECORD, 'notes.md'],
    ['CLAUDE.md', 'notes.md'],
  ]) {
    it(`does not follow ${link} out of the project`, () => {
      const project = createProject(link === 'CLAUDE.md' ? {} : undefined);
      const { outside, expectUntouched } = beside(project);
      fs.mkdirSync(path.dirname(project.at(link)), { recursive: true });
      fs.symlinkSync(path.join(outside, target), project.at(link));
      expect(project.apply).to.throw(/is a link|outside this project/);
      expectUntouched();
    });
  }

  it('does not read a topic that is a link into the file', () => {
    const project = createProject();
    const { outside } = beside(project);
    project.apply();
    fs.rmSync(project.at('.thrift/topics/tides.md'));
    fs.symlinkSync(path.join(outside, 'notes.md'), project.at('.thrift/topics/tides.md'));
    expect(project.undo).to.throw(/tides\.md is a link/);
  });
});
