import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { leadsOut } from '../../src/lib/disk/guard.js';
import { recordSession } from '../audit/sessions.js';
import { described } from '../client/support/furnished.mjs';
import { createSandbox, writeFiles } from '../support/sandbox.js';

function link(file, target) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.symlinkSync(target, file);
}

describe('the guard', () => {
  const CASES = [
    ['a file that is yet to be made', {}, 'new/a.md', false],
    ['a link to a neighbour', { 'pkg/a.md': '../notes.md' }, 'pkg/a.md', false],
    ['a path that climbs out', {}, '../home/secret.md', true],
    ['a path into .git, in any letter case', {}, '.GIT/config', true],
    ['a chain of links', { 'a.md': 'b.md', 'b.md': '../home/secret.md' }, 'a.md', true],
    ['a new file in a linked folder', { out: '../home' }, 'out/new/a.md', true],
    ['a link to the root, then into .git', { self: '.' }, 'self/.git/HEAD', true],
    ['a link to a file that is not there', { 'a.md': '../home/new.md' }, 'a.md', true],
    ['a loop', { 'a.md': 'a.md' }, 'a.md', true],
    ["a nested clone's link to the outer repository", { 'clone/a.md': '../notes.md' }, 'clone/a.md', true],
    ["a link into a nested clone's .git", { 'a.md': 'clone/.git/HEAD' }, 'a.md', true],
  ] as const;
  for (const [title, links, name, isRefused] of CASES) {
    it(`${isRefused ? 'refuses' : 'allows'} ${title}`, () => {
      const box = createSandbox({ 'notes.md': '', 'clone/.git/HEAD': '', '../home/secret.md': '' });
      for (const [from, target] of Object.entries(links)) link(path.join(box.project, from), target);
      expect(leadsOut(box.project, path.join(box.project, name))).to.equal(isRefused);
    });
  }

  it('holds outside git too, and for a clone below the home folder', async () => {
    const box = createSandbox({ '../home/secret.md': '# Private heading\n\nText.\n', '../home/clone/.git/HEAD': '' });
    for (const folder of ['archive', 'clone']) link(path.join(box.home, folder, 'CLAUDE.md'), '../secret.md');
    const inArchive = await box.run(['audit', '--json'], { cwd: path.join(box.home, 'archive') });
    expect(inArchive.stdout).to.include('does not follow').and.not.include('Private heading');
    expect((await box.run(['import', 'clone/CLAUDE.md'], { cwd: box.home })).stderr).to.include('does not follow');
  });

  for (const name of ['.claude/settings.local.json', '.claude']) {
    it(`has unload spare an item, with the reason, where ${name} leads out`, async () => {
      const box = createSandbox({ '../out/.claude/settings.local.json': '{}\n' });
      writeFiles(box.home, { '.claude/skills/idle/SKILL.md': described('idle') });
      link(path.join(box.project, name), path.join(box.root, 'out', name));
      for (let at = 0; at < 10; at++) recordSession(box, { skills: ['idle'] });
      const { spared } = await box.json(['unload', '--apply', '--yes']);
      expect(spared[0].reason).to.include('leads out of the project');
      expect(fs.readFileSync(path.join(box.root, 'out/.claude/settings.local.json'), 'utf8')).to.equal('{}\n');
    });
  }
});

describe("the user's own links", () => {
  for (const where of ['a project', 'the home folder', 'a home folder that is a repository']) {
    it(`lead wherever they like, from ${where}`, async () => {
      const box = createSandbox({ '../dotfiles/rules.md': '# My heading\n\nMine.\n', '../dotfiles/thrift/.keep': '' });
      link(path.join(box.home, '.claude', 'CLAUDE.md'), path.join(box.root, 'dotfiles', 'rules.md'));
      link(path.join(box.home, 'notes.md'), path.join(box.root, 'dotfiles', 'rules.md'));
      link(box.thriftHome, path.join(box.root, 'dotfiles', 'thrift'));
      if (where.endsWith('repository')) box.git(['init', '--quiet'], box.home);
      const options = { cwd: where === 'a project' ? box.project : box.home };
      expect(JSON.stringify(await box.json(['audit'], options))).to.include('My heading');
      await box.json(['import', '~/notes.md'], options);
      await box.json(['export', '~/.thrift/all.md', '--scope=all'], options);
      expect(fs.readFileSync(path.join(box.root, 'dotfiles', 'thrift', 'all.md'), 'utf8')).to.include('Mine.');
    });
  }
});
