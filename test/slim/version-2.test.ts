// The fixtures were written by release 0.2.0 and must open in every later one. Never regenerate them.
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { hashText } from '../../src/lib/text/fingerprint.js';
import { createSandbox, fixturePath, writeFiles } from '../support/sandbox.js';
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

describe('a saved plan and its cases, of format version 1', () => {
  it('are carried out without another call, and pass the check', async () => {
    const box = createSandbox({ 'CLAUDE.md': stored('planned-1', 'original.txt') });
    const folder = path.join(box.thriftHome, 'plans', hashText(path.join(box.project, 'CLAUDE.md')));
    writeFiles(folder, { '2gko35jhz3i.json': stored('planned-1', '2gko35jhz3i.json') });
    const { topics } = await box.json(['slim', '--with', 'claude', '--apply'], { env: { PATH: '' } });
    expect(topics).to.have.length(12);
    writeFiles(box.project, { '.thrift/cases.yaml': stored('planned-1', 'cases.yaml') });
    expect((await box.run(['check'])).stdout).to.match(/Passed.* 1 case/);
  });
});
