import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { transformSync } from 'esbuild';
import { CLIENT_IDS, CLIENTS, clientsWith } from '../../src/lib/clients/registry.js';
import { hookNames } from '../support/hooks.js';
import { repositoryRoot } from '../support/sandbox.js';

const source = path.join(repositoryRoot, 'src');
const namesIn = (...steps) => fs.readdirSync(path.join(repositoryRoot, ...steps), { withFileTypes: true });
const anyOf = (words) => new RegExp(words.map((word) => word.replace(/\.(?!\*)/g, '\\.')).join('|'));

const ADAPTERS = anyOf(['registry.ts', ...CLIENT_IDS.map((id) => `${id}/`)].map((name) => `^lib/clients/${name}`));

/** An import from a client's folder, or its id. A database key may be called "cursor", so that one must be compared. */
const IDS = anyOf(CLIENT_IDS.flatMap((id) => [`/${id}/`, id === 'cursor' ? '(==|case|Client\\()"cursor"' : `"${id}"`]));
/** Its name, its folders and files, or its variables. AGENTS.md belongs to no one client. */
const WORDS = anyOf([
  ...CLIENTS.map(({ name }) => `\\b${name}\\b`),
  ...CLIENT_IDS.map((id) => id.split('-')[0]).flatMap((word) => [
    `[^\\w)\\]?\\x2e].${word}(rules)?\\b`,
    `\\b${word.toUpperCase()}[_.]`,
  ]),
]);

/** Without comments and types. */
const codeOf = (file) =>
  transformSync(fs.readFileSync(path.join(source, file), 'utf8'), {
    loader: path.extname(file).slice(1),
    minifyWhitespace: true,
  }).code;

describe('the clients', () => {
  it('are named by no code outside their folders and the registry', () => {
    const files = fs
      .readdirSync(source, { recursive: true, encoding: 'utf8' })
      .map((file) => file.replaceAll(path.sep, '/'))
      .filter((file) => /\.tsx?$/.test(file) && !ADAPTERS.test(file));
    const found = files.flatMap((file) => {
      // A command's help may speak of clients.
      const patterns = file.startsWith('commands/') ? [IDS] : [IDS, WORDS];
      const code = codeOf(file);
      return patterns.flatMap((pattern) => (pattern.test(code) ? [`${file}: ${pattern.exec(code)[0]}`] : []));
    });
    expect(files).to.include('lib/hooks/runner.ts');
    expect(found).to.deep.equal([]);
    for (const pattern of [IDS, WORDS]) expect(codeOf('lib/clients/codex/index.ts')).to.match(pattern);
  });

  it('each have a folder, and wiring if they can be set up', () => {
    const folders = namesIn('src', 'lib', 'clients').filter((entry) => entry.isDirectory());
    expect(folders.map(({ name }) => name)).to.have.members(CLIENT_IDS);
    expect(namesIn('hooks').flatMap(({ name }) => (name.endsWith('.json') ? name : []))).to.have.members(
      clientsWith('setup').map(({ id }) => `${id}.json`),
    );
  });

  it("bring only what a hook uses into the hook's bundle", () => {
    const bundleOf = (name) =>
      fs.readFileSync(path.join(repositoryRoot, 'dist', 'hooks', `${name}.cjs.source`), 'utf8');
    for (const name of hookNames) expect(bundleOf(name), name).to.not.include('configFiles');
    for (const name of ['context-watch', 'pre-compact', 'tool-context.whole'])
      expect(bundleOf(name), name).to.not.include('hasOwnSession');
    expect(bundleOf('prompt-context')).to.include('claudeMdExcludes');
    expect(bundleOf('context-watch')).to.not.include('claudeMdExcludes');
  });
});
