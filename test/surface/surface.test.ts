import fs from 'node:fs';
import { expect } from 'chai';
import { closeMcpClients } from '../support/mcp.js';
import { collectSurface } from './collect.js';

const FILE = new URL('surface.json', import.meta.url);

const flatten = (surface) =>
  Object.entries<string[]>(surface).flatMap(([group, names]) => [group, ...names.map((name) => `${group}: ${name}`)]);
const lacking = (wanted, present) => flatten(wanted).filter((entry) => !flatten(present).includes(entry));

/** Recording only adds: a name that has gone stays on file, where it fails the first test. */
function union(one, other) {
  const groups = Object.keys({ ...one, ...other }).sort();
  const namesIn = (group) => [...new Set([...(one[group] ?? []), ...(other[group] ?? [])])].sort();
  return Object.fromEntries(groups.map((group) => [group, namesIn(group)]));
}

describe('the public surface', () => {
  const onFile = JSON.parse(fs.readFileSync(FILE, 'utf8'));
  let current: Record<string, string[]>;
  before(async () => {
    current = await collectSurface();
    if (process.env.RECORD_SURFACE) fs.writeFileSync(FILE, `${JSON.stringify(union(onFile, current), null, 2)}\n`);
  });
  after(closeMcpClients);

  it('still has every name on file', () => {
    expect(lacking(onFile, current)).to.deep.equal([]);
  });

  it('keeps, when it is recorded, a name that has gone', () => {
    expect(union({ a: ['gone'], b: [] }, { a: ['new'] })).to.deep.equal({ a: ['gone', 'new'], b: [] });
  });

  it('has no name that is not on file', () => {
    expect(lacking(current, onFile), 'To promise these for good, run once with RECORD_SURFACE=1').to.deep.equal([]);
  });
});
