import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { undoRemoval } from '../../src/lib/memory/forget.js';
import { mergePair } from '../../src/lib/memory/review/settle.js';
import { createSandbox, fixturePath, scratchFolder, writeFiles } from '../support/sandbox.js';
import { bareRepository, historyOf, machine, pair, resetRemote, setHook } from './machines.js';

const NOTHING = { added: 0, updated: 0, removed: 0 };
const logOf = (home) => fs.readFileSync(home.storePath, 'utf8');

describe('sync, when a log has gone back', () => {
  const setbacks = {
    'an older copy': (_log, copy) => copy,
    'damaged deletions': (log) => log.replaceAll('{"op":"del"', '{"op"'),
  };
  for (const [name, setBack] of Object.entries(setbacks)) {
    for (const losesState of [false, true]) {
      it(`catches up from ${name}${losesState ? ', even without its state' : ', and says so'}`, () => {
        const { a, b, id, syncAll } = pair();
        const [timeout, noisy] = ['Wait 30 seconds.', 'Log every query.'].map((text) => a.remember(text));
        syncAll();
        const copy = logOf(a);
        b.forget(id);
        b.remember('Wait 60 seconds.', { replaces: timeout.id });
        b.edit(noisy.id, { disabled: true });
        syncAll();
        fs.writeFileSync(a.storePath, setBack(logOf(a), copy));
        if (losesState) fs.rmSync(a.syncFolder, { recursive: true });
        const [first] = syncAll();
        expect(first).to.deep.include({ sent: NOTHING, conflicts: [] });
        if (!losesState) expect(first.warnings.join()).to.include('It has caught up');
        for (const home of [a, b]) expect(home.stored()).to.deep.equal(['(Log every query.)', 'Wait 60 seconds.']);
      });
    }
  }

  it('keeps both a change made on the older copy and the one that the copy lacks', () => {
    const { a, b, id, syncAll } = pair();
    const copy = logOf(a);
    a.edit(id, { text: 'Deploy on Tuesday.' });
    syncAll();
    fs.writeFileSync(a.storePath, copy);
    a.edit(id, { pinned: true });
    syncAll();
    expect(b.records()).to.have.length(1);
    expect(b.records()[0]).to.include({ text: 'Deploy on Tuesday.', pinned: true });
  });

  it('catches up with a change that has the same time as the copy', () => {
    const { a, b, syncAll } = pair();
    const copy = logOf(a);
    fs.appendFileSync(a.storePath, copy.replace('Monday', 'Sunday'));
    syncAll();
    fs.writeFileSync(a.storePath, copy);
    syncAll();
    for (const home of [a, b]) expect(home.stored()).to.deep.equal(['Deploy on Sunday.']);
  });

  it('still takes a return to an earlier value, an undo and an edit by hand for changes', () => {
    const { a, b, id, syncAll } = pair();
    fs.writeFileSync(a.storePath, logOf(a).replace('Monday', 'Sunday'));
    syncAll();
    expect(b.stored()).to.deep.equal(['Deploy on Sunday.']);
    b.edit(id, { text: 'Deploy on Monday.' });
    b.forget(id);
    syncAll();
    undoRemoval(b.workspace);
    b.workspace.store.compact();
    syncAll();
    expect(a.stored()).to.deep.equal(['Deploy on Monday.']);
    a.forget(id);
    syncAll();
    expect(b.stored()).to.deep.equal([]);
  });
});

describe('sync, when its state or the remote has gone back', () => {
  const setbacks = {
    'its folder is deleted': (a) => fs.rmSync(a.syncFolder, { recursive: true }),
    'the remote is pushed back': (a, remote) => {
      a.sync();
      resetRemote(remote, 1);
    },
  };
  for (const [name, setBack] of Object.entries(setbacks)) {
    it(`sends one removal and no erased text after ${name}`, () => {
      const { remote, a, id } = pair();
      a.forget(id);
      a.workspace.store.compact();
      setBack(a, remote);
      expect(a.sync()).to.deep.include({ sent: { ...NOTHING, removed: 1 }, received: NOTHING, conflicts: [] });
      expect(logOf(a)).not.to.include('Monday');
      expect(historyOf(remote).match(/Monday/g)).to.have.length(1);
    });
  }

  it('keeps a memory disabled when the remote is emptied, whoever syncs first', () => {
    for (const order of ['aba', 'bab']) {
      const both = pair();
      both.a.edit(both.id, { disabled: true });
      both.a.sync();
      resetRemote(both.remote);
      for (const name of order) both[name].sync();
      for (const home of [both.a, both.b]) expect(home.stored()).to.deep.equal(['(Deploy on Monday.)']);
    }
  });
});

describe('sync and removals', () => {
  it('makes one memory of a fact that two machines stored, with the labels of both', () => {
    const { a, b, syncAll } = pair();
    a.remember('Money is in cents.', { tags: ['a'] });
    b.remember('money is in cents.', { tags: ['b'], pinned: true });
    b.remember('Money is in cents.', { scope: 'agent', agentId: 'qa' });
    expect(syncAll()[1].merged).to.equal(1);
    const facts = a.records().filter(({ text, scope }) => /cents/.test(text) && scope === 'project');
    expect(facts).to.have.length(1);
    expect(facts[0].tags).to.have.members(['a', 'b']);
    expect(facts[0].pinned).to.equal(true);
    a.forget(facts[0].id);
    syncAll();
    for (const home of [a, b]) expect(home.texts('money cents')).to.deep.equal([]);
    expect(a.records().filter(({ scope }) => scope === 'agent')).to.have.length(1);
  });

  it('keeps a replacement although another machine forgot the old memory and undid that', () => {
    const { a, b, id, syncAll } = pair();
    a.forget(id);
    undoRemoval(a.workspace);
    b.remember('Deploy on Friday.', { replaces: id });
    syncAll();
    for (const home of [a, b]) expect(home.stored()).to.deep.equal(['Deploy on Friday.']);
  });

  it("names and undoes another machine's merge, as its latest removal", async () => {
    const { a, b, syncAll } = pair();
    const [own] = ['Tea is free.', 'Deploy on Mondays only.'].map((text) => a.remember(text));
    syncAll();
    a.forget(own.id);
    const [older, newer] = b.records().filter(({ text }) => text.startsWith('Deploy'));
    mergePair(b.workspace, [older, newer], 'Only deploy on a Monday.');
    syncAll();
    const { stdout } = await a.run(['forget', '--undo', '--dry-run']);
    expect(stdout).to.include('(project project): Deploy on Monday.').and.include('Would restore 2 memories.');
    await a.json(['forget', '--undo']);
    syncAll();
    expect(b.stored()).to.deep.equal(['Deploy on Monday.', 'Deploy on Mondays only.']);
  });
});

describe('sync with what release 0.2.0 wrote', () => {
  /** That home then made three changes and compacted, while another machine pinned one of those memories. */
  function oldHome() {
    const remote = bareRepository();
    const home = machine(remote);
    home.git(['fetch', fixturePath('sync-1-home', 'remote.bundle'), 'thrift-sync:thrift-sync'], remote);
    fs.cpSync(fixturePath('sync-1-home', 'home'), home.thriftHome, { recursive: true });
    return { remote, home };
  }
  const EXPECTED = ['Logs are kept for 90 days.', 'Use pnpm.'];

  it('sends the changes that a compacted log holds, and takes in the others', () => {
    const { remote, home } = oldHome();
    expect(home.sync()).to.deep.include({ conflicts: [], sent: { added: 0, updated: 2, removed: 1 } });
    const other = machine(remote);
    other.sync();
    expect(other.stored()).to.deep.equal(EXPECTED);
    expect(
      other
        .records()
        .filter(({ pinned }) => pinned)
        .map(({ text }) => text),
    ).to.deep.equal([EXPECTED[0]]);
    expect(home.records()).to.deep.equal(other.records());
  });

  it('keeps erased text out of such a log when the state is lost too', () => {
    const { home } = oldHome();
    fs.rmSync(home.syncFolder, { recursive: true });
    expect(home.sync().sent.removed).to.equal(1);
    expect(logOf(home)).not.to.include('fax');
  });
});

describe("sync with the user's git", () => {
  it('runs no hook that was set for all repositories', () => {
    const { a, b, syncAll } = pair();
    setHook(a.home, 'pre-push', 'git status');
    writeFiles(a.home, { '.gitconfig': '[core]\n\thooksPath = ~/hooks\n' });
    a.remember('Sent all the same.');
    syncAll();
    expect(b.stored()).to.include('Sent all the same.');
  });

  for (const [own, remotes] of [
    ['sha1', 'sha256'],
    ['sha256', 'sha1'],
  ]) {
    it(`reaches a ${remotes} remote, empty or not, where the default is ${own}`, () => {
      const remote = path.join(scratchFolder(), 'memories.git');
      createSandbox().git(['init', '--bare', '--quiet', `--object-format=${remotes}`, remote]);
      const [a, b] = [machine(remote), machine(remote)];
      for (const [at, home] of [a, b].entries()) {
        Object.assign(home.env, { GIT_DEFAULT_HASH: own });
        home.remember(`From ${at}.`);
        expect(home.sync().warnings).to.deep.equal([]);
      }
      a.sync();
      expect(a.stored()).to.deep.equal(['From 0.', 'From 1.']);
    });
  }
});
