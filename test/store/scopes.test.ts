import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { normaliseRemote } from '../../src/lib/disk/git.js';
import { createSandbox } from '../support/sandbox.js';
import { memoryIn } from '../support/workspace.js';

const FACT = 'Refunds need two approvals.';

describe('scopes', () => {
  let sandbox: ReturnType<typeof createSandbox>;
  const folder = (...parts) => {
    fs.mkdirSync(path.join(...parts), { recursive: true });
    return path.join(...parts);
  };
  const repository = (name, origin = undefined) => {
    const root = folder(sandbox.root, name);
    sandbox.git(['init', '--quiet'], root);
    if (origin) sandbox.git(['remote', 'add', 'origin', origin], root);
    return root;
  };
  const seenFrom = (cwd) => memoryIn(sandbox, cwd).texts();
  beforeEach(() => {
    sandbox = createSandbox();
  });

  it("keep a project's memories in its subfolders and worktrees, and after a move", () => {
    memoryIn(sandbox).remember(FACT);
    sandbox.git(['commit', '--quiet', '--allow-empty', '-m', 'Start']);
    sandbox.git(['worktree', 'add', '--quiet', path.join(sandbox.root, 'tree')]);
    expect(seenFrom(folder(sandbox.project, 'src', 'deep'))).to.deep.equal([FACT]);
    expect(seenFrom(path.join(sandbox.root, 'tree'))).to.deep.equal([FACT]);
    fs.renameSync(sandbox.project, path.join(sandbox.root, 'moved'));
    expect(seenFrom(path.join(sandbox.root, 'moved'))).to.deep.equal([FACT]);
    expect(seenFrom(repository('project')), 'a new repository at the old path').to.be.empty;
  });

  it('share them with a second clone, and store no credentials', () => {
    memoryIn(sandbox, repository('first', 'https://me:hunter2@example.com/Team/Shop.git')).remember(FACT);
    expect(seenFrom(repository('second', 'git@example.com:team/shop'))).to.deep.equal([FACT]);
    expect(seenFrom(repository('other', 'git@example.com:team/shop-admin.git'))).to.be.empty;
    expect(fs.readFileSync(sandbox.storePath, 'utf8')).to.not.contain('hunter2');
  });

  it('share them between a repository and a clone made from its folder', () => {
    memoryIn(sandbox).remember(FACT);
    const clone = path.join(sandbox.root, 'clone');
    sandbox.git(['clone', '--quiet', sandbox.project, clone]);
    expect(seenFrom(clone)).to.deep.equal([FACT]);
    memoryIn(sandbox, clone).remember('Said in the clone.');
    expect(seenFrom(sandbox.project)).to.contain('Said in the clone.');
  });

  it('go by path outside git, but a home folder does not reach everything below it', () => {
    memoryIn(sandbox, folder(sandbox.root, 'notes')).remember(FACT);
    memoryIn(sandbox, sandbox.home).remember('Said at home.');
    expect(seenFrom(folder(sandbox.root, 'notes', 'drafts'))).to.deep.equal([FACT]);
    expect(seenFrom(folder(sandbox.root, 'notes-old'))).to.be.empty;
    expect(seenFrom(repository(path.join('notes', 'tool')))).to.be.empty;
    expect(seenFrom(folder(sandbox.home, 'elsewhere'))).to.be.empty;
  });

  it('show org memories everywhere, and the others to their agent or session alone', () => {
    const memory = memoryIn(sandbox);
    memory.remember('For all.', { scope: 'org' });
    memory.remember('For qa.', { scope: 'agent', agentId: 'qa' });
    memory.remember('For now.', { scope: 'session', sessionId: 's1' });
    expect(seenFrom(repository('other'))).to.deep.equal(['For all.']);
    expect(memory.texts(undefined, { agentId: 'qa' })).to.have.members(['For all.', 'For qa.']);
    expect(memory.texts(undefined, { agentId: 'dev', sessionId: 's1' })).to.have.members(['For all.', 'For now.']);
  });

  it('treat every spelling of a remote alike', () => {
    const urls = [
      'ssh://git@example.com:22/a/b.git',
      'git@example.com:a/b.git',
      'https://u:p%40@example.com/a/b/',
      'git://EXAMPLE.com/a/b',
    ];
    expect(new Set(urls.map((url) => normaliseRemote(url, sandbox.root)))).to.deep.equal(new Set(['example.com/a/b']));
  });
});
