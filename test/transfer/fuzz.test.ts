import fs from 'node:fs';
import { expect } from 'chai';
import fc from 'fast-check';
import { ThriftError } from '../../src/lib/base/errors.js';
import { formatCopy, parseExported } from '../../src/lib/memory/sources/exported.js';
import { fixturePath } from '../support/sandbox.js';
import { createPerson } from './person.js';

const SEED = Number(process.env.THRIFT_FUZZ_SEED ?? 3);
const FRAGMENTS = [
  ...[
    '\n',
    '\n\n',
    '- ',
    '  ',
    '\t',
    '# ',
    '```',
    '---\n',
    '| a |',
    '\\',
    '-->',
    '<!--',
    'word ',
    'é',
    '\u2028',
    '"',
    '{',
    '}',
  ],
  ...[
    '<!-- thrift:memory {"id":"a"} -->',
    '<!-- thrift:export 1 -->',
    '<<<<<<< ours\n',
    '=======\n',
    '>>>>>>> theirs\n',
  ],
];
const text = fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 25 }).map((parts) => parts.join(''));

const odd = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom('a', 'b', 'a\0b', '\ud800', 1e300));
const rowOf = (usual) =>
  fc.record(
    Object.fromEntries(
      Object.entries(usual).map(([key, value]) => [key, fc.oneof({ arbitrary: fc.constant(value), weight: 4 }, odd)]),
    ),
  );
const record = rowOf({
  ...{ id: 'a', scope: 'project', text: 'A fact.', project: undefined, agentId: 'qa', tags: ['t'], cues: 'c' },
  ...{ pinned: true, createdAt: 1, updatedAt: 2, imported: undefined },
});
const row = fc.oneof(
  record.map((fields) => ({ op: 'put', record: fields })),
  rowOf({ op: 'del', id: 'b' }),
  rowOf({ type: 'entity', name: 'Shop', entityType: 'app', observations: ['Sells hats'] }),
  rowOf({ type: 'relation', from: 'Shop', to: 'Bank', relationType: 'pays' }),
);
const files = fc.oneof(
  text,
  fc.array(row).map((rows) => rows.map((it) => JSON.stringify(it)).join('\n')),
  fc.array(record).map((records) => records.flatMap((fields) => formatCopy('A fact.', fields)).join('\n')),
  fc.constant(fs.readFileSync(fixturePath('thrift-memory-0.0.7', 'memories.jsonl'), 'utf8')),
);
const damaged = fc
  .tuple(files, fc.nat(), fc.nat(40), fc.uint8Array({ maxLength: 3 }))
  .map(([whole, place, cut, noise]) => {
    const bytes = Buffer.from(whole);
    const at = place % (bytes.length + 1);
    return Buffer.concat([bytes.subarray(0, at), noise, bytes.subarray(at + cut)]);
  });

describe('the import readers, on generated files', () => {
  it('read back any text that was exported', () => {
    const property = fc.property(fc.array(text, { minLength: 1, maxLength: 4 }), (all) => {
      const texts = all.map((it) => it.trim()).filter(Boolean);
      const file = texts.flatMap((it, at) => formatCopy(it, { id: `${at}`, cues: it })).join('\n');
      const copies = parseExported(file)?.copies ?? [];
      expect(copies.map((copy) => [copy.text, copy.fields.cues])).to.deep.equal(texts.map((it) => [it, it]));
    });
    fc.assert(property, { seed: SEED, numRuns: 1000 });
  });

  it('import or refuse clearly, add nothing the second time, and leave recall and export working', () => {
    let me = createPerson();
    let runs = 0;
    let added = 0;
    const property = fc.property(fc.oneof(files, damaged), (content) => {
      if (++runs % 10 === 0) me = createPerson();
      me.write({ source: content, '.thrift/shared.md': content });
      try {
        added += me.import('source').added;
      } catch (error) {
        if (!(error instanceof ThriftError)) throw error;
        expect(error.code).to.be.oneOf(['unknown_format', 'newer_format']);
        return;
      }
      expect(me.import('source')).to.include({ added: 0, updated: 0, removed: 0 });
      expect(me.recall(undefined, { budgetTokens: 100 }).receipt.injectedTokens).to.be.at.most(100);
      expect(me.export(undefined, { scope: 'all' }).memories).to.equal(me.records().length);
      expect(me.workspace.store.index.fallbackReason).to.equal(undefined);
    });
    fc.assert(property, { seed: SEED, numRuns: 120 });
    expect(added).to.be.above(40);
  }).timeout(60_000);
});
