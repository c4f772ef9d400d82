import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { createSandbox, linkPackageInto, repositoryRoot } from './support/sandbox.js';

const read = (name) => fs.readFileSync(path.join(repositoryRoot, name), 'utf8');
const pages = [
  'README.md',
  ...fs
    .readdirSync(path.join(repositoryRoot, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const commands = JSON.parse(read('oclif.manifest.json')).commands;
const FROM_OCLIF = ['autocomplete', 'help'];

function faultsIn(commandLine) {
  const [, first, second] = commandLine.split(' ');
  const command = commands[`${first}:${second}`] ?? commands[first];
  if (!command) return FROM_OCLIF.includes(first) || first === 'notebook' ? [] : [commandLine];
  const flags = [...commandLine.replace(/"[^"]*"/g, '').matchAll(/ --(?:no-)?([a-z-]+)/g)].map(([, flag]) => flag);
  return flags.every((flag) => flag === 'help' || flag in command.flags) ? [] : [commandLine];
}

describe('the manual', () => {
  it('shows what its examples really print, and a current command reference', async () => {
    const { code, stderr } = await createSandbox().run(['--check'], {
      bin: path.join(repositoryRoot, 'bin', 'dev', 'docs.mjs'),
    });
    expect(stderr).to.equal('');
    expect(code).to.equal(0);
  });

  it('has library examples that run, and print what their comments say', async () => {
    const examples = [...read('docs/library.md').matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code);
    expect(examples).to.not.be.empty;
    for (const example of examples) {
      const sandbox = createSandbox({ 'example.mjs': example });
      linkPackageInto(sandbox.project);
      const { code, stdout } = await sandbox.run([], { bin: 'example.mjs' });
      expect(code).to.equal(0);
      expect(stdout.trim()).to.equal(/console\.log.*\/\/ (.*)/.exec(example)?.[1] ?? '');
    }
  });

  it('names only commands and flags that exist', () => {
    const commandLines = pages.flatMap((page) => read(page).match(/(?<=^|`|\$ )thrift [a-z][^`#|\n]*/gm) ?? []);
    expect(commandLines.length).to.be.above(100);
    expect(commandLines.flatMap((line) => faultsIn(line.trim()))).to.deep.equal([]);
  });

  it('links only to files that exist', () => {
    const broken = pages.flatMap((page) =>
      [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)]
        .filter(([, target]) => !fs.existsSync(path.join(repositoryRoot, page, '..', target)))
        .map(([, target]) => `${page}: ${target}`),
    );
    expect(broken).to.deep.equal([]);
  });

  it('links only to headings that exist', () => {
    const anchorOf = (heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-');
    const anchorsIn = (page) => (read(page).match(/(?<=^#+ ).*/gm) ?? []).map(anchorOf);
    const broken = pages.flatMap((page) =>
      [...read(page).matchAll(/\]\(([\w/.-]*)#([^)]+)\)/g)]
        .filter(([, target, anchor]) => !anchorsIn(target ? path.join(page, '..', target) : page).includes(anchor))
        .map(([, target, anchor]) => `${page}: ${target}#${anchor}`),
    );
    expect(broken).to.deep.equal([]);
  });

  it('gives every command a summary and examples in its help', () => {
    const bare = Object.values<{ id; summary; examples }>(commands).filter(
      ({ summary, examples }) => !summary || !examples?.length,
    );
    expect(bare.map(({ id }) => id)).to.deep.equal([]);
  });
});
