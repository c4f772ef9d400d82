import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { updateControls } from '../../src/lib/accounting/controls.js';
import { createSandbox, fixturePath, readJsonLines, thriftBin, writeFiles } from '../support/sandbox.js';
import { bareRepository, historyOf, machine, originConfig, pair, setHook } from './machines.js';

const NOTHING = { added: 0, updated: 0, removed: 0 };

describe('thrift sync', () => {
  it('remembers the remote, and finds the project at another path', async () => {
    const remote = bareRepository();
    const a = machine(remote);
    const b = machine(remote, { files: originConfig('git@example.invalid:Team/shop') });
    a.remember('Refunds need approval.');
    const first = await a.run(['sync', path.relative(a.project, remote)]);
    expect(first.stdout).to.equal(`Synced with ${remote}.\nReceived: nothing.\nSent: 1 added.\n`);
    expect((await b.json(['sync', remote])).received).to.deep.equal({ ...NOTHING, added: 1 });
    expect(b.texts('refunds')).to.deep.equal(['Refunds need approval.']);
    expect(await a.json(['sync'], { cwd: a.home })).to.deep.include({ remote, sent: NOTHING, received: NOTHING });
  });

  it('carries edits, pins, unknown fields and removals', () => {
    const { a, b, id, syncAll } = pair();
    a.edit(id, { text: 'Deploy on Tuesday. 火曜日 \0', pinned: true, expiresAt: 5, later: { field: [1] } });
    syncAll();
    expect(b.records()).to.deep.equal(a.records());
    expect(b.records()[0]).to.deep.include({ pinned: true, expiresAt: 5, later: { field: [1] } });
    b.forget(id);
    b.workspace.store.compact();
    expect(syncAll()[2].received).to.deep.equal({ ...NOTHING, removed: 1 });
    expect(a.records()).to.deep.equal([]);
  });

  it('keeps a project together while its repository is renamed, on one machine and then on both', async () => {
    const { a, b, syncAll } = pair();
    b.remember('Deploy from main.');
    syncAll();
    const recalled = async (one) => (await one.json(['recall', 'deploy'])).memories.length;
    for (const [one, url] of [
      [a, 'git@example.invalid:new/shop.git'],
      [b, 'git@example.invalid-work:new/shop.git'],
    ]) {
      writeFiles(one.project, originConfig(url));
      // One machine cannot see the other's checkout.
      fs.renameSync(b.project, `${b.project}-away`);
      a.sync();
      fs.renameSync(`${b.project}-away`, b.project);
      syncAll();
      expect([await recalled(a), await recalled(b)]).to.deep.equal([2, 2]);
    }
    expect(syncAll().map(({ sent }) => sent)).to.deep.equal([NOTHING, NOTHING, NOTHING]);
  });

  it('tells of a conflict although its own push is then refused', () => {
    const { remote, a, b, id } = pair();
    a.edit(id, { text: 'Deploy on Tuesday.' });
    b.edit(id, { text: 'Deploy on Friday.' });
    a.sync();
    setHook(remote, 'pre-receive', 'exit 1');
    expect(() => b.sync()).to.throw(/The losing text is kept.*Tuesday/);
  });

  it("refuses any of the project's own remotes", () => {
    const remote = bareRepository();
    const one = machine(remote, { files: { '.git/config': `[remote "upstream"]\n\turl = ${remote}\n` } });
    expect(() => one.sync()).to.throw("this project's own repository");
  });

  it('carries a bulk removal and its undoing', async () => {
    const { a, b, syncAll } = pair();
    await a.json(['forget', '--tag', 'old', '--yes']);
    syncAll();
    expect(b.stored()).to.deep.equal([]);
    await a.json(['forget', '--undo']);
    syncAll();
    expect(b.stored()).to.deep.equal(['Deploy on Monday.']);
  });

  it("hides a teammate's memory everywhere, and shows it again after an undo", async () => {
    const { a, b, syncAll } = pair();
    const teammate = machine(undefined);
    const { id } = teammate.remember('Refunds need approval.');
    for (const { project } of [a, b]) await teammate.json(['export', path.join(project, '.thrift', 'memories.md')]);
    await a.json(['forget', id]);
    syncAll();
    expect(b.texts('refunds')).to.deep.equal([]);
    await a.json(['forget', '--undo']);
    syncAll();
    for (const one of [a, b]) expect(one.texts('refunds')).to.deep.equal(['Refunds need approval.']);
  });

  it('reads version 1 of the format, beside whatever else the repository holds', () => {
    const remote = bareRepository();
    const b = machine(remote);
    const seed = createSandbox({ 'README.md': 'Mine.\n' });
    fs.cpSync(fixturePath('sync-1'), seed.project, { recursive: true });
    seed.git(['add', '.']);
    seed.git(['commit', '-m', 'Seed']);
    seed.git(['push', remote, 'HEAD:refs/heads/main', 'HEAD:refs/heads/thrift-sync']);
    b.remember('New here.');
    b.sync();
    expect(b.stored()).to.deep.equal(['New here.', 'Prices are integer cents.']);
    expect(seed.git(['ls-tree', '-r', '--name-only', 'thrift-sync'], remote)).to.match(/README.*0000003/s);
    expect(seed.git(['rev-list', '--count', 'main'], remote)).to.equal('1\n');
  });

  it('recognises a project that got its origin after its memories crossed', () => {
    const { a, b, syncAll } = pair({ files: {} });
    expect(b.texts('deploy')).to.deep.equal([]);
    a.remember('Second.');
    expect(a.sync().warnings.join()).to.include(`may not recognise ${a.project}`);
    writeFiles(a.project, originConfig('https://example.invalid/team/shop'));
    syncAll();
    expect(b.texts('deploy')).to.deep.equal(['Deploy on Monday.']);
  });

  describe('when two machines change one memory', () => {
    for (const skewMs of [-1e11, 1e11]) {
      it(`lets the later sync win and keeps the other text, with a clock ${skewMs} ms off`, () => {
        const { a, b, id, syncAll } = pair({ skewMs });
        a.edit(id, { text: 'Deploy on Tuesday.' });
        b.edit(id, { text: 'Deploy on Friday.' });
        expect(syncAll()[1].conflicts[0]).to.include({ id, text: 'Deploy on Tuesday.' });
        expect(a.stored()).to.deep.equal(['(Deploy on Tuesday.)', 'Deploy on Friday.']);
        expect(a.texts('deploy')).to.deep.equal(['Deploy on Friday.']);
      });
    }

    it('settles two replacements too', () => {
      const { a, b, id, syncAll } = pair();
      a.remember('Deploy on Tuesday.', { replaces: id });
      b.remember('Deploy on Friday.', { replaces: b.remember('Deploy on Sunday.', { replaces: id }).id });
      syncAll();
      for (const one of [a, b]) expect(one.stored()).to.deep.equal(['(Deploy on Tuesday.)', 'Deploy on Friday.']);
    });

    it('joins changes to different fields and tags', () => {
      const { a, b, id, syncAll } = pair();
      a.edit(id, { text: 'Deploy on Tuesday.', tags: ['a'] });
      b.edit(id, { pinned: true, tags: ['old', 'b'] });
      syncAll();
      expect(a.records()).to.have.length(1);
      expect(a.records()[0]).to.deep.include({ text: 'Deploy on Tuesday.', pinned: true, tags: ['b', 'a'] });
    });

    it('lets forgetting win in either order, and keeps an edited text', () => {
      for (const [editor, forgetter] of ['ab', 'ba']) {
        const both = pair();
        both[editor].edit(both.id, { text: 'Deploy on Tuesday.' });
        both[forgetter].forget(both.id);
        both.syncAll();
        expect(both.a.stored()).to.deep.equal(['(Deploy on Tuesday.)']);
      }
    });
  });

  describe('leaves out', () => {
    it('what looks like a secret, in any field, until it is gone', () => {
      const { remote, a, b, id, syncAll } = pair();
      const secret = a.remember('Log in with password=hunter22x', { allowSecret: true });
      a.edit(id, { cues: 'password=hunter22x' });
      expect(a.sync().secrets.map((left) => left.id)).to.have.members([id, secret.id]);
      a.edit(secret.id, { text: 'The password is in the vault.' });
      syncAll();
      expect(b.stored()).to.deep.equal(['Deploy on Monday.', 'The password is in the vault.']);
      expect(historyOf(remote)).not.to.include('hunter22x');
    });

    it('a project that is off, in both directions, until it is on', () => {
      const { remote, a, b, syncAll } = pair();
      const switchOff = (projectsOff) => updateControls(b.controlPath, (all) => Object.assign(all, { projectsOff }));
      b.remember('From b.');
      b.remember('For everywhere.', { scope: 'org' });
      switchOff([b.workspace.project()]);
      a.remember('From a.');
      expect(syncAll()[1].waiting).to.equal(2);
      expect(historyOf(remote)).to.include('For everywhere.').and.not.include('From b.');
      expect(b.stored()).not.to.include('From a.');
      switchOff([]);
      syncAll();
      for (const one of [a, b]) expect(one.stored()).to.include.members(['From a.', 'From b.']);
    });
  });

  describe('loses nothing', () => {
    it('when the remote is out of reach, and keeps the one that worked', async () => {
      const { remote, a, b } = pair();
      a.remember('Written offline.');
      const { code, stderr } = await a.run(['sync', `${remote}-gone`]);
      expect([code, stderr.includes('Cannot fetch from')]).to.deep.equal([1, true]);
      await a.json(['sync']);
      expect(b.sync().received.added).to.equal(1);
    });

    it('when the push is refused', () => {
      const { remote, a, b, syncAll } = pair();
      setHook(remote, 'pre-receive', 'echo read-only key >&2; exit 1');
      a.remember('Refused at first.');
      expect(() => a.sync()).to.throw(/did not take your changes.*read-only key/s);
      setHook(remote, 'pre-receive', 'exit 0');
      syncAll();
      expect(b.stored()).to.include('Refused at first.');
    });

    it('when it is killed between the push and its record of it', async function () {
      if (process.platform === 'win32') this.skip();
      const { remote, a, b, id, syncAll } = pair();
      const pidFile = path.join(a.root, 'pid');
      setHook(remote, 'post-receive', `kill -9 $(cat '${pidFile}')`);
      a.edit(id, { pinned: true, text: 'Deploy on Tuesday.' });
      const child = a.start(['sync']);
      fs.writeFileSync(pidFile, String(child.pid));
      expect(await new Promise((done) => child.on('exit', (_code, signal) => done(signal)))).to.equal('SIGKILL');
      setHook(remote, 'post-receive', 'exit 0');
      writeFiles(a.syncFolder, { 'git/refs/fetched.lock': '', 'git/refs/outgoing.lock': '' });
      a.edit(id, { pinned: false, text: 'Deploy on Friday.' });
      syncAll();
      expect(b.stored()).to.deep.equal(['Deploy on Friday.']);
      expect(b.records()[0].pinned).to.equal(false);
    });

    it('when three machines sync at once', async () => {
      const remote = bareRepository();
      const homes = [0, 1, 2].map(() => machine(remote));
      for (const [at, home] of homes.entries()) home.remember(`From ${at}.`);
      await Promise.all(homes.map((home) => home.json(['sync', remote], { bin: thriftBin })));
      homes[0].sync();
      expect(homes[0].stored()).to.deep.equal(['From 0.', 'From 1.', 'From 2.']);
    });

    it("when the log, the sync's folder or the remote's history is gone", () => {
      const { a, b, id, syncAll } = pair();
      fs.rmSync(a.storePath);
      expect(a.sync()).to.deep.include({ sent: NOTHING, received: { ...NOTHING, added: 1 } });
      a.edit(id, { text: 'Deploy on Tuesday.' });
      fs.rmSync(b.syncFolder, { recursive: true });
      syncAll();
      expect(b.stored()).to.deep.equal(['Deploy on Tuesday.']);
      expect(b.sync(bareRepository()).sent.added).to.equal(1);
      expect(readJsonLines(b.storePath)).to.have.length(2);
    });
  });

  it('names the cause when it has no remote, a wrong one or no git', async () => {
    const a = machine(undefined, { files: originConfig(bareRepository()) });
    const codeOf = async (args, env = {}) =>
      JSON.parse((await a.run(['sync', '--json', ...args], { env })).stdout).error.code;
    expect(await codeOf([])).to.equal('no_remote');
    expect(await codeOf(['--', '--upload-pack=x'])).to.equal('invalid_remote');
    expect(await codeOf([`${a.workspace.project().origin}.git`])).to.equal('invalid_remote');
    expect(await codeOf([bareRepository()], { PATH: a.home })).to.equal('git_missing');
  });
});
