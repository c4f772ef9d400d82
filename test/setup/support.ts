import fs from 'node:fs';
import path from 'node:path';
import { createSandbox, fixturePath, repositoryRoot, thriftBin, writeFiles } from '../support/sandbox.js';

export const pluginSource = path.join(repositoryRoot, 'plugins', 'thrift-memory');

/** A sandbox whose home holds `files`, and whose PATH holds node but no client. */
export function homeWith(files = {}) {
  const box = createSandbox();
  writeFiles(box.home, files);
  box.env.PATH = path.join(box.root, 'bin');
  fs.mkdirSync(box.env.PATH);
  fs.symlinkSync(process.execPath, path.join(box.env.PATH, path.basename(process.execPath)));
  const read = (name) => fs.readFileSync(path.join(box.home, name), 'utf8');
  const snapshot = () =>
    Object.fromEntries(
      fs
        .readdirSync(box.home, { recursive: true, encoding: 'utf8' })
        .filter((name) => fs.statSync(path.join(box.home, name)).isFile())
        .map((name) => [name, fs.readFileSync(path.join(box.home, name), 'latin1')]),
    );
  return { ...box, read, snapshot };
}

/** Copies the plugin away from the package and enables it, as installing from a git marketplace does. */
export function installPlugin(box) {
  const installPath = path.join(box.home, '.claude', 'plugins', 'cache', 'thrift', 'thrift-memory', '0.1.0');
  fs.cpSync(pluginSource, installPath, { recursive: true });
  const settingsFile = path.join(box.home, '.claude', 'settings.json');
  const settings = fs.existsSync(settingsFile) ? JSON.parse(fs.readFileSync(settingsFile, 'utf8')) : {};
  writeFiles(box.home, {
    '.claude/settings.json': JSON.stringify({ ...settings, enabledPlugins: { 'thrift-memory@thrift': true } }),
    '.claude/plugins/installed_plugins.json': JSON.stringify({
      plugins: { 'thrift-memory@thrift': [{ installPath }] },
    }),
  });
  return path.join(installPath, 'launch.cjs');
}

/** The files that `thrift init` of a release wrote, pointed at this checkout. A `+` in a fixture's name is a slash. */
export function wireAsRelease({ home }, release = '0.1.0') {
  for (const name of fs.readdirSync(fixturePath(`wiring-${release}`))) {
    const text = fs.readFileSync(fixturePath(`wiring-${release}`, name), 'utf8');
    writeFiles(home, { [`.${name.replace('+', '/')}`]: text.replaceAll('/opt/thrift/bin/thrift.cjs', thriftBin) });
  }
}

/** What `npm link` does. */
export function linkPackage(box) {
  fs.symlinkSync(path.join(repositoryRoot, 'bin', 'thrift.cjs'), path.join(box.root, 'bin', 'thrift'));
}
