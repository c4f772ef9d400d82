import fs from 'node:fs';
import path from 'node:path';
import { findClient } from '../../src/lib/clients/registry.js';
import { siteOf } from '../../src/lib/clients/site.js';
import { createSandbox, writeFiles } from '../support/sandbox.js';

/** Files whose text is their own name between marks, so that a request shows which of them it holds. */
export const marked = (...names) => Object.fromEntries(names.map((name) => [name, `[[${name}]]`]));

export const numberedLines = (count, text = 'Line') =>
  Array.from({ length: count }, (_, at) => `${text} ${at + 1}`).join('\n');

/**
 * Builds a layout in a sandbox. Its names start at the git root, or with `~/` at the home folder.
 * `files` and `env` may be functions of the sandbox.
 */
export function layOut({ files = {}, links = {}, cwd = '.', env = {}, prepare }) {
  const box = createSandbox();
  const resolve = (name) => (name.startsWith('~/') ? path.join(box.home, name.slice(2)) : path.join(box.project, name));
  const nameOf = (file) => {
    const name = file.startsWith(box.home) ? `~${file.slice(box.home.length)}` : path.relative(box.project, file);
    return name.split(path.sep).join('/');
  };
  const given = (value) => (typeof value === 'function' ? value(box) : value);

  prepare?.(box);
  for (const [name, content] of Object.entries(given(files))) {
    writeFiles(box.root, { [path.relative(box.root, resolve(name))]: content });
  }
  for (const [name, target] of Object.entries(links)) {
    fs.mkdirSync(path.dirname(resolve(name)), { recursive: true });
    fs.symlinkSync(resolve(target), resolve(name));
  }
  fs.mkdirSync(resolve(cwd), { recursive: true });

  const place = { cwd: resolve(cwd), env: { ...box.env, ...given(env) } };
  const load = (client, subfolders = []) =>
    findClient(client).instructions.load({ ...siteOf(place), subfolders: subfolders.map(resolve) });
  return { box, place, extraEnv: given(env), resolve, nameOf, load };
}
