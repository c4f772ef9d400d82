import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { slugOf } from '../../src/lib/clients/claude-code/paths.js';
import { fixturePath, writeFiles } from '../support/sandbox.js';
import { countsOf, createPerson, reasonsOf } from './person.js';

const NOTES =
  '# Shop\n\n## Money\n<!-- thrift:cues price -->\n- Store cents.\n- Round half up.\n\n## Deploys\nNever on Friday.\n';
const OLD_LOG = fixturePath('thrift-memory-0.0.7', 'memories.jsonl');
const GRAPH = [
  { type: 'entity', name: 'Billing', entityType: 'service', observations: ['Written in Go', 'Owns refunds'] },
  { type: 'entity', name: 'Ledger', entityType: 'service', observations: [] },
  { type: 'relation', from: 'Billing', to: 'Ledger', relationType: 'depends_on' },
];

describe('importing Markdown', () => {
  it('cuts it into pieces that stand alone, with the tags and scope of 0.0.7', () => {
    const me = createPerson({
      'memory/a/notes.md': `${NOTES}\n| Env | Port |\n|---|---|\n| dev | 1 |\n| prod | 2 |\n`,
    });
    me.import('memory', { tags: ['old'] });
    expect(me.stored()).to.include.members([
      'Money: Store cents.',
      'Deploys: Never on Friday.',
      'Deploys:\n| Env | Port |\n|---|---|\n| prod | 2 |',
    ]);
    expect(me.records()[0]).to.deep.include({ scope: 'org', tags: ['import:markdown', 'path:a/notes.md', 'old'] });
    expect(me.texts('price')).to.include('Money: Round half up.');
  });

  it('adds nothing the second time, follows an edit, and follows its undoing', () => {
    const me = createPerson({ 'n.md': NOTES });
    expect(countsOf(me.import('n.md'))).to.deep.equal([3, 0, 0, 0]);
    const [log, before] = [me.read(me.storePath), me.stored()];
    expect(countsOf(me.import('n.md'))).to.deep.equal([0, 0, 3, 0]);
    expect(me.read(me.storePath)).to.equal(log);

    me.write({ 'n.md': NOTES.replace('Friday', 'FRIDAY').replace('- Round half up.\n', '') });
    expect(countsOf(me.import('n.md'))).to.deep.equal([0, 1, 1, 1]);
    expect(me.stored()).to.deep.equal(['Money: Store cents.', 'Deploys: Never on FRIDAY.']);
    me.write({ 'n.md': NOTES });
    me.import('n.md');
    expect(me.stored()).to.have.members(before);
    me.write({ 'n.md': '' });
    expect(me.import('n.md').removed).to.equal(0);
  });

  it('leaves forgotten pieces forgotten and pinned ones pinned, through compaction and a rename', () => {
    const me = createPerson({ 'memory/n.md': NOTES });
    me.import('memory');
    const [first, second] = me.records();
    me.forget(first.id);
    me.workspace.store.update(second.id, () => ({ pinned: true }), 1);
    me.workspace.store.compact();
    fs.renameSync(path.join(me.project, 'memory/n.md'), path.join(me.project, 'memory/m.md'));
    expect(reasonsOf(me.import('memory'))).to.deep.equal(['m.md forgotten']);
    expect(me.records().map(({ pinned }) => pinned)).to.deep.equal([true, false]);
  });

  it('takes the agent from the file name and the project from the folder', () => {
    const me = createPerson({
      'memory/top.md': 'x',
      'memory/shop/qa.md': 'Smoke first.',
      'memory/shop/dev.MD': 'Lint.',
    });
    expect(reasonsOf(me.import('memory', { scope: 'agent' }))).to.deep.equal(['top.md no-project-folder']);
    expect(me.records().map(({ agentId }) => agentId)).to.deep.equal(['dev', 'qa']);
    expect(me.records()[1].tags).to.deep.equal(['import:markdown', 'agent-memory', 'project:shop', 'path:shop/qa.md']);
  });

  it('says what it skipped and why', () => {
    const key = [
      '-----BEGIN RSA PRIVATE KEY-----',
      ...Array(40).fill('QUJD'.repeat(16)),
      '-----END RSA PRIVATE KEY-----',
    ];
    const me = createPerson({
      'memory/a.md': '- Known fact.\n- password=hunter22\n- Fine.\n',
      'memory/big.md': 'x\n'.repeat(2_200_000),
      'memory/empty.md': '',
      'memory/key.md': key.join('\n'),
      'memory/logo.png': 'x',
    });
    writeFiles(me.root, { 'private.md': 'Private.' });
    fs.symlinkSync(path.join(me.root, 'private.md'), path.join(me.project, 'memory/link.md'));
    me.remember('known fact.', { scope: 'org' });
    expect([...new Set(reasonsOf(me.import('memory')))]).to.have.members([
      ...['a.md duplicate', 'a.md secret', 'big.md unreadable', 'empty.md empty'],
      ...['key.md secret', 'link.md link', 'logo.png not-markdown'],
    ]);
    expect(me.stored()).to.deep.equal(['known fact.', 'Fine.']);
  });

  it('changes nothing in a dry run, and keeps a backup when it clears', () => {
    const me = createPerson({ 'n.md': NOTES, 'empty.md': '' });
    me.remember('Mine.');
    me.import('n.md');
    const before = me.records();
    expect(() => me.import('empty.md', { clear: true })).to.throw(/not cleared/);
    expect(countsOf(me.import('n.md', { clear: true, dryRun: true }))).to.deep.equal([3, 0, 0, 0]);
    expect(me.records()).to.deep.equal(before);

    const { backupPath } = me.import('n.md', { clear: true });
    expect(me.stored()).to.have.length(3).and.not.include('Mine.');
    me.import(backupPath);
    expect(me.records()).to.have.length(4).and.deep.include(before[0]);
  });
});

describe('importing from other tools', () => {
  it('replays a 0.0.7 log', () => {
    const me = createPerson();
    expect(countsOf(me.import(OLD_LOG))).to.deep.equal([9, 0, 0, 0]);
    const count = (flag) => me.records().filter((record) => record[flag]).length;
    expect([count('pinned'), count('disabled')]).to.deep.equal([2, 1]);
    expect(countsOf(me.import(OLD_LOG))).to.deep.equal([0, 0, 9, 0]);
  });

  it('takes what is sound from a damaged log', () => {
    const put = (record) => JSON.stringify({ op: 'put', record: { scope: 'org', ...record } });
    const lines = [
      put({ id: 'a' }),
      put({ id: 'b', scope: 'team', text: 'B' }),
      `{"op":"pu${put({ id: 'c', text: 'C' })}`,
    ];
    const me = createPerson({ 'log.jsonl': lines.join('\r\n') });
    const skipped = me.import('log.jsonl').skipped.map(({ line, reason }) => `${line} ${reason}`);
    expect(skipped).to.have.members(['1 invalid', '2 invalid', '3 unreadable']);
    expect(me.stored()).to.deep.equal(['C']);
  });

  it("reads the official memory server's file, as lines or as one document", () => {
    const document = JSON.stringify({ entities: GRAPH.slice(0, 2), relations: GRAPH.slice(2) }, null, 2);
    for (const text of [GRAPH.map((row) => JSON.stringify(row)).join('\n'), document]) {
      const me = createPerson({ 'memory.json': text });
      me.import('memory.json');
      const facts = [
        'Billing: Written in Go',
        'Billing: Owns refunds',
        'Ledger (service)',
        'Billing depends on Ledger',
      ];
      expect(me.stored()).to.deep.equal(facts);
    }
  });

  it("finds Claude Code's auto-memory, and keeps each note whole in this project", async () => {
    const me = createPerson();
    const note = 'Use a real database in tests.\n\n**Why:** mocks hid a broken migration.';
    writeFiles(path.join(me.home, '.claude', 'projects', slugOf(me.project), 'memory'), {
      'MEMORY.md': '- [Testing](testing.md) — real database\n- Ports start at 4000.\n',
      'testing.md': `---\nname: Testing\ndescription: integration suites\ntype: feedback\n---\n${note}\n`,
    });
    const report = await me.json(['import', '--auto-memory']);
    expect([report.scopes, reasonsOf(report)]).to.deep.equal([['project'], ['MEMORY.md pointer']]);
    expect(me.stored()).to.deep.equal(['Ports start at 4000.', note]);
    expect(countsOf(me.import(report.source))).to.deep.equal([0, 0, 2, 0]);
  });
});

describe('thrift import', () => {
  it('reads ./memory, with progress on stderr for a long run', async () => {
    const me = createPerson({ 'memory/n.md': Array.from({ length: 2000 }, (_, at) => `- Fact ${at}.`).join('\n') });
    const { stdout, stderr } = await me.run(['import', '--scope=project']);
    expect(stdout).to.equal('n.md: 2,000 added\nImported 1 file into scope project: 2,000 added.\n');
    expect(stderr).to.match(/^Importing: 0%\n(Importing: \d\d%\n)+Importing: 100%\n$/);
  });

  it('names a missing source and an unknown format', async () => {
    const me = createPerson({ 'package.json': '{"name":"shop"}' });
    const { code, stderr } = await me.run(['import', '--source', 'nowhere']);
    expect(code).to.equal(1);
    expect(stderr).to.match(/nothing at .*nowhere/);
    expect(() => me.import('package.json')).to.throw(/no JSON format that Thrift knows/);
  });
});
