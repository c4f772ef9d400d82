import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const INSTALL_TIMEOUT_MS = 300_000;

/**
 * Installs a pinned package outside the checkout, once, and returns its folder. Peers are not dev
 * dependencies because one of them has this package's name and bins.
 */
export function installPeer(name, version) {
  const prefix = path.join(os.tmpdir(), 'thrift-peers', `${name.replace(/\W+/g, '-')}-${version}`);
  const folder = path.join(prefix, 'node_modules', name);
  if (!fs.existsSync(path.join(prefix, 'node_modules', '.package-lock.json'))) {
    fs.mkdirSync(prefix, { recursive: true });
    const args = ['install', '--prefix', '.', '--ignore-scripts', '--no-audit', '--no-fund', `${name}@${version}`];
    execFileSync('npm', args, {
      cwd: prefix,
      stdio: ['ignore', 2, 2],
      shell: process.platform === 'win32',
      timeout: INSTALL_TIMEOUT_MS,
    });
  }
  return folder;
}

/** thrift-memory 0.0.7: its library entry and its three bins. */
export function installOldThrift() {
  const folder = installPeer('thrift-memory', '0.0.7');
  const { main, bin } = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));
  const bins = Object.fromEntries(Object.entries(bin).map(([name, file]) => [name, path.join(folder, file)]));
  return { folder, library: path.join(folder, main), bins };
}
