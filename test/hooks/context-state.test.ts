import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { ContextState } from '../../src/lib/session/context-state.js';
import { createSandbox, repositoryRoot, writeFiles } from '../support/sandbox.js';
import { sessionIn } from './session.js';

function stateFrom(...changes) {
  const box = createSandbox({ lines: changes.map((change) => `${JSON.stringify(change)}\n`).join('') });
  return new ContextState(path.join(box.project, 'lines'));
}

describe("a context's state", () => {
  it('adds up its changes, and keeps only the budgets over a restart', () => {
    const state = stateFrom({ held: ['a'], pushedTokens: 5, openingBudgetTokens: 9, isFork: true });
    state.add({ held: ['b'], pushedTokens: 2 });
    state.save();
    expect(new ContextState(state.file)).to.deep.include({ held: new Set(['a', 'b']), pushedTokens: 7, isFork: true });
    state.add({ restart: true });
    state.save();
    expect({ ...new ContextState(state.file) }).to.eql({
      ...new ContextState(),
      file: state.file,
      openingBudgetTokens: 9,
    });
  });

  it('reads the keys of a session that began under 0.2.0', () => {
    const topics = ['named:a.md', 'named:b.md denied', 'topic:c.md'];
    const others = ['entered:/p/web', 'folder:src', 'commit', 'schema:recall', 'call:t1', 'slice:f1'];
    expect(stateFrom({ done: ['fork', 'replay', 'opening-slice'] }, { done: [...topics, ...others] })).to.deep.include({
      namedTopics: new Set(['a.md']),
      deniedTopics: new Set(['b.md']),
      meteredTopics: new Set(['c.md']),
      enteredPackages: new Set(['/p/web']),
      readFolders: new Set(['src']),
      activities: new Set(['commit']),
      chargedSchemas: new Set(['recall']),
      chargedCalls: new Set(['t1']),
      chargedSlices: new Set(['f1']),
      isFork: true,
      hasReplayed: true,
      hasHadOpening: true,
    });
  });
});

describe('a topic of format version 1', () => {
  it('is decided on like any other: named once, as this file spared too little for more', async () => {
    const stored = (name) => fs.readFileSync(path.join(repositoryRoot, 'test/fixtures/slim/version-1', name));
    const box = createSandbox();
    writeFiles(box.project, {
      '.thrift/slim.json': stored('slim.json'),
      '.thrift/topics/tides.md': stored('tides.txt'),
    });
    writeFiles(box.project, { 'CLAUDE.md': stored('core.txt') });
    const session = sessionIn(box);
    await session.start();
    expect(await session.prompt('Where are the tide gauges listed?')).to.include('.thrift/topics/tides.md');
    expect(await session.prompt('Where are the tide gauges listed?')).to.equal('');
  });
});
