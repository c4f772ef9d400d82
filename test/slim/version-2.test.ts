// The fixture was written by release 0.2.0 and must open in every later one. Never regenerate it.
import fs from 'node:fs';
import { expect } from 'chai';
import { fixturePath } from '../support/sandbox.js';
import { createProject } from './support.js';

const stored = (...steps) => fs.readFileSync(fixturePath('slim', ...steps));

describe('a slim of format version 2', () => {
  it("keeps its plan's words, is left as it is by another slim, and is undone byte for byte", () => {
    const project = createProject({
      'CLAUDE.md': stored('version-2', 'core.txt'),
      '.thrift/slim.json': stored('version-2', 'slim.json'),
      '.thrift/topics/tides.md': stored('version-2', 'tides.txt'),
    });
    const { status, topics } = project.apply();
    expect(status).to.equal('unchanged');
    expect(topics[0]).to.deep.include({ when: 'reading a gauge', paths: ['gauges/**'], before: ['make tides'] });
    project.undo();
    expect(project.snapshot()).to.deep.equal({ 'CLAUDE.md': stored('version-1', 'original.txt').toString('latin1') });
  });
});
