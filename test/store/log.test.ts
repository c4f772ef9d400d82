import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import fc from 'fast-check';
import { JsonlStore, ScopedRetriever } from '../../src/index.js';
import { createSandbox, fixturePath, scratchFolder, writeFiles } from '../support/sandbox.js';
import { referenceTokens } from '../support/tokens.js';
import { memoryIn } from '../support/workspace.js';

const OLD_LOG = fs.readFileSync(fixturePath('thrift-memory-0.0.7', 'memories.jsonl'), 'utf8');
const put = (record) => JSON.stringify({ op: 'put', record });

function storeWith(content) {
  const folder = scratchFolder();
  writeFiles(folder, { 'log.jsonl': content });
  const file = path.join(folder, 'log.jsonl');
  return { file, store: new JsonlStore({ path: file }) };
}

describe('the log', () => {
  for (const [form, content] of Object.entries({
    'as 0.0.7 wrote it': OLD_LOG,
    'with a BOM and CRLF': `\ufeff${OLD_LOG.replaceAll('\n', '\r\n')}`,
    'saved as UTF-16': Buffer.from(`\ufeff${OLD_LOG}`, 'utf16le'),
    'without a final newline': OLD_LOG.trimEnd(),
  })) {
    it(`opens whole ${form}, and takes another write`, () => {
      const { file, store } = storeWith(content);
      const records = store.list();
      expect(records).to.have.length(9);
      expect(records.filter(({ pinned }) => pinned)).to.have.length(2);
      expect(records.filter(({ disabled }) => disabled)).to.have.length(1);
      expect(records.map(({ text }) => text)).to.include.members([
        'Install dependencies with pnpm.',
        '周五下午不发布生产环境。',
      ]);
      for (const { text, tokens } of records) expect(tokens).to.equal(referenceTokens(text));

      store.add({ scope: 'org', text: 'One more.' });
      fs.rmSync(`${file}.index`);
      expect(new JsonlStore({ path: file }).list()).to.have.length(10);
      expect(store.corruptLinesSkipped).to.be.empty;
    });
  }

  it('keeps odd records, unknown fields and unknown operations through an update and a compaction', () => {
    const future = '{"op":"link","from":"a"}';
    const odd = [put({ id: 'a', scope: 'org', text: 'Kept.', colour: 'red' }), put({ id: 'b', scope: 'team' }), future];
    const { file, store } = storeWith(`${odd.join('\n')}\n{"op":"put"}\n`);
    expect(store.corruptLinesSkipped).to.deep.equal([4]);
    store.update('a', { pinned: true });
    store.compact();
    expect(store.get('a')).to.include({ colour: 'red', pinned: true });
    expect(store.get('b')).to.include({ scope: 'team', text: '' });
    expect(fs.readFileSync(file, 'utf8')).to.contain(future);
  });

  it('reports an id that SQLite could not hold as a bad line', () => {
    const lines = ['\ud83d', 'a\0b', '\ud83d'].map((id) => put({ id, scope: 'org', text: 'Odd.' }));
    expect(storeWith(`${lines.join('\n')}\n`).store.corruptLinesSkipped).to.deep.equal([1, 2, 3]);
  });

  it('lets the last line win when the clock has gone back', () => {
    const { file, store } = storeWith('');
    const [edited, removed] = ['Old.', 'Gone.'].map((text) => store.add({ scope: 'org', text }, 2_000_000));
    store.update(edited.id, { text: 'New.' }, 1000);
    store.remove(removed.id);
    fs.utimesSync(file, 0, 0);
    store.compact();
    expect(new JsonlStore({ path: file }).list().map(({ text }) => text)).to.deep.equal(['New.']);
  });

  it('recovers an entry that 0.0.7 glued to a torn line', () => {
    const { store } = storeWith(`{"op":"put","rec${put({ id: 'a', scope: 'org', text: 'Glued.' })}\n`);
    expect(store.get('a').text).to.equal('Glued.');
    expect(store.corruptLinesSkipped).to.deep.equal([1]);
  });

  it('recalls a memory over the size limit in pieces', () => {
    const text = Array.from(
      { length: 900 },
      (_, at) => `- Rule ${at} is about ${at === 700 ? 'zebras' : 'nothing'}.`,
    ).join('\n');
    const { store } = storeWith(`${put({ id: 'long', scope: 'org', text })}\n`);
    const { memories } = new ScopedRetriever().recall(store, { task: 'zebras', tokenBudget: 40 });
    expect(memories.map((memory) => memory.text).join()).to.contain('Rule 700 is about zebras.');
    expect(store.get('long').text).to.equal(text);
  });

  it('shows an edit by hand that leaves its length unchanged', () => {
    const { file, store } = storeWith(OLD_LOG);
    store.list();
    fs.writeFileSync(file, `${OLD_LOG.replaceAll('pnpm', 'yarn')}${put({ id: 'a', scope: 'org', text: 'New.' })}\n`);
    expect(new ScopedRetriever().recall(store, { task: 'yarn' }).text).to.contain('Install dependencies with yarn.');
  });

  it('holds no trace of a forgotten or replaced text after compact, and neither does the index', async () => {
    const sandbox = createSandbox();
    const running = memoryIn(sandbox);
    const forgotten = running.remember('The codename is quokkafjord.');
    const replaced = running.remember('The mascot is wombatglen.');
    running.remember('The mascot is a heron.', { replaces: replaced.id });
    await sandbox.json(['forget', forgotten.id]);
    expect(await sandbox.json(['compact'])).to.include({ memories: 1 });
    for (const name of fs.readdirSync(sandbox.thriftHome)) {
      expect(fs.readFileSync(path.join(sandbox.thriftHome, name), 'latin1'), name).to.not.match(
        /quokkafjord|wombatglen/,
      );
    }
    expect(running.texts()).to.deep.equal(['The mascot is a heron.']);
  });

  it('agrees with a plain replay for any mix of entries and garbage, however it is appended', () => {
    const id = fc.constantFrom('a', 'b', 'c', '😀');
    const record = fc.record({
      id,
      scope: fc.constant('org'),
      text: fc.string({ unit: 'binary' }),
      disabled: fc.boolean(),
    });
    const entry = fc.oneof(
      fc.record({ op: fc.constant('put'), record }),
      fc.record({ op: fc.constant('del'), id }),
      fc.string(),
      fc.jsonValue(),
    );
    const property = fc.property(fc.array(fc.array(entry, { maxLength: 6 }), { maxLength: 5 }), (batches) => {
      const { file, store } = storeWith('');
      const model = new Map();
      for (const batch of batches) {
        fs.appendFileSync(
          file,
          batch.map((item) => `${typeof item === 'string' ? item : JSON.stringify(item)}\n`).join(''),
        );
        for (const item of batch) {
          if (item?.op === 'put') model.set(item.record.id, item.record);
          if (item?.op === 'del') model.delete(item.id);
        }
        expect(
          new Map(store.list().map(({ id, scope, text, disabled }) => [id, { id, scope, text, disabled }])),
        ).to.deep.equal(new Map([...model].map(([key, value]) => [key, { ...value }])));
        const recallable = [...model.values()].filter(({ text, disabled }) => !disabled && text.trim() !== '');
        const { baselineTokens } = new ScopedRetriever().recall(store, {});
        expect(baselineTokens).to.equal(recallable.reduce((total, { text }) => total + referenceTokens(text), 0));
      }
    });
    fc.assert(property, { seed: 7, numRuns: 60 });
  });
});

describe('the index', () => {
  for (const [fault, damage] of Object.entries({
    deleted: (file) => fs.rmSync(file),
    emptied: (file) => fs.truncateSync(file),
    'cut in half': (file) => fs.truncateSync(file, fs.statSync(file).size / 2),
    overwritten: (file) => fs.writeFileSync(file, 'garbage '.repeat(9000)),
    'garbled behind its header': (file) => fs.writeFileSync(file, fs.readFileSync(file).fill(0x5a, 8192)),
    'replaced by a folder': (file) => {
      fs.rmSync(file);
      fs.mkdirSync(file);
    },
  })) {
    it(`costs no memory when it is ${fault}, in a running process or a new one`, () => {
      const { file, store } = storeWith(OLD_LOG);
      store.list();
      damage(`${file}.index`);
      for (const reader of [new JsonlStore({ path: file }), store]) {
        expect(new ScopedRetriever().recall(reader, { task: 'install dependencies' }).text).to.contain('pnpm');
      }
      store.add({ scope: 'org', text: 'Still writable.' });
      expect(new JsonlStore({ path: file }).list()).to.have.length(10);
    });
  }

  it('does bounded work when hurried, injects nothing from half a log, and carries on', () => {
    const sandbox = createSandbox();
    const log = Array.from(
      { length: 3000 },
      (_, at) => `${put({ id: `m${at}`, scope: 'org', text: `Fact ${at} about caching and more.` })}\n`,
    );
    writeFiles(sandbox.thriftHome, { 'memories.jsonl': log.join('') });
    const memory = memoryIn(sandbox);
    const hurried = { indexingDeadline: { hasPassed: () => true } };
    expect(memory.recall('caching', hurried)).to.include({ shortfall: 'indexing', text: '' });
    const later = Array.from({ length: 4 }, () => memory.recall('caching', hurried));
    expect(later.at(-1).text).to.contain('about caching');
  });
});
