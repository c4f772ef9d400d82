import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { repositoryRoot } from './support/sandbox.js';

/** A folder of src/lib imports only from itself and from earlier rows. */
const ROWS = [
  ['base'],
  ['text'],
  ['disk'],
  ['clients'],
  ['conversations', 'topics'],
  ['accounting'],
  ['memory'],
  ['notebook', 'transfer', 'slim'],
  ['session', 'audit'],
  ['check'],
  ['bill'],
  ['hooks', 'mcp', 'proxy', 'panel', 'setup'],
  ['api'],
];

const lib = path.join(repositoryRoot, 'src', 'lib');
const folderOf = (file) => path.relative(lib, file).split(path.sep)[0];
const rowOf = (folder) => ROWS.findIndex((row) => row.includes(folder));

const imports = fs
  .readdirSync(lib, { recursive: true, encoding: 'utf8' })
  .filter((name) => /\.tsx?$/.test(name))
  .map((name) => path.join(lib, name))
  .flatMap((file) =>
    [...fs.readFileSync(file, 'utf8').matchAll(/(?:from |import\()'([^']+)'/g)].map(([, target]) => ({ file, target })),
  );

describe('src/lib', () => {
  it('never imports oclif', () => {
    expect(imports.filter(({ target }) => target.startsWith('@oclif/'))).to.deep.equal([]);
  });

  it('has no circle of imports, not even of types', () => {
    const moduleOf = (file) => file.replace(/\.(js|tsx?)$/, '');
    let edges = imports
      .filter(({ target }) => target.startsWith('.'))
      .map(({ file, target }) => [moduleOf(file), moduleOf(path.resolve(file, '..', target))]);
    // Peeling off the modules at either end leaves only circles.
    for (let before = 0; before !== edges.length; ) {
      before = edges.length;
      const [importers, imported] = [0, 1].map((end) => new Set(edges.map((edge) => edge[end])));
      edges = edges.filter(([from, to]) => imported.has(from) && importers.has(to));
    }
    expect(edges).to.deep.equal([]);
  });

  it('imports only from earlier rows', () => {
    const upward = imports.filter(({ file, target }) => {
      if (!target.startsWith('.')) return false;
      const [from, to] = [folderOf(file), folderOf(path.resolve(file, '..', target))];
      return from !== to && (rowOf(to) < 0 || rowOf(to) >= rowOf(from));
    });
    expect(imports).to.not.be.empty;
    expect(upward).to.deep.equal([]);
  });
});
