import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { forget } from '../../src/lib/memory/forget.js';
import { selectRecords } from '../../src/lib/memory/index/record-reader.js';
import { sync } from '../../src/lib/transfer/sync/sync.js';
import { createSandbox, scratchFolder, writeFiles } from '../support/sandbox.js';
import { memoryIn } from '../support/workspace.js';

const BRANCH = 'refs/heads/thrift-sync';

export function bareRepository() {
  const folder = path.join(scratchFolder(), 'memories.git');
  createSandbox().git(['init', '--bare', '--quiet', '--template=', folder]);
  return folder;
}

export const originConfig = (url) => ({ '.git/config': `[remote "origin"]\n\turl = ${url}\n` });

export function setHook(remote, name, script) {
  writeFiles(remote, { [`hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  fs.chmodSync(path.join(remote, 'hooks', name), 0o755);
}

/** A home with its own clone of one project, and a clock that is `skewMs` off. */
export function machine(remote, { skewMs = 0, files = originConfig('https://example.invalid/team/shop.git') } = {}) {
  const sandbox = createSandbox(files);
  const memory = memoryIn(sandbox);
  const { workspace } = memory;
  let ticks = 0;
  workspace.now = () => 1_800_000_000_000 + skewMs + ticks++;
  const records = () => workspace.store.read((db) => selectRecords(db, 'ORDER BY id'));
  return {
    ...sandbox,
    ...memory,
    records,
    syncFolder: `${sandbox.storePath}.sync`,
    stored: () =>
      records()
        .map(({ text, disabled }) => (disabled ? `(${text})` : text))
        .sort(),
    edit: (id, patch) => workspace.store.update(id, () => patch, workspace.now()),
    forget: (id) => forget(workspace, id),
    sync: (to = remote) => sync(workspace, { remote: to, controlPath: sandbox.controlPath, env: sandbox.env }),
  };
}

/** Two machines that both hold one memory. */
export function pair(options = {}) {
  const remote = bareRepository();
  const [a, b] = [machine(remote, options), machine(remote)];
  const { id } = a.remember('Deploy on Monday.', { tags: ['old'] });
  const syncAll = () => [a, b, a].map((one) => one.sync());
  a.sync();
  b.sync();
  return { remote, a, b, id, syncAll };
}

/** Takes the remote back by some commits, as a forced push does. 0, or more than it has, empties it. */
export function resetRemote(remote, commits = 0) {
  const git = (...args) => execFileSync('git', ['--git-dir', remote, ...args], { env: { PATH: process.env.PATH } });
  const earlier = commits > 0 && `${git('rev-list', '--branches')}`.split('\n')[commits];
  git('update-ref', ...(earlier ? [BRANCH, earlier] : ['-d', BRANCH]));
}

export const historyOf = (remote) => createSandbox().git(['log', '--patch', 'thrift-sync'], remote);
