import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { createSandbox, thriftBin, writeFiles } from '../support/sandbox.js';

const DIE_AT_RENAME = "require('node:fs').renameSync = () => process.kill(process.pid, 'SIGKILL');";

describe('a command that is killed while it writes', () => {
  for (const [killed, next, folderOf] of [
    [['export', '.thrift'], ['export', '.thrift'], (box) => path.join(box.project, '.thrift')],
    [['compact'], ['remember', 'Another fact.'], (box) => box.thriftHome],
  ] as const) {
    it(`leaves nothing of ${killed[0]} after the next ${next[0]}, and no other file is touched`, async () => {
      const box = createSandbox({ 'die.cjs': DIE_AT_RENAME });
      await box.json(['remember', 'Tips are untaxed.']);
      const others = ['memories.md.20260101', 'memories.jsonl.1', `.thrift-draft-${process.pid}-running`];
      writeFiles(folderOf(box), Object.fromEntries(others.map((name) => [name, ''])));
      const extras = () => fs.readdirSync(folderOf(box)).filter((name) => /draft|\.\d+$/.test(name));

      await box.run([...killed], { bin: thriftBin, env: { NODE_OPTIONS: '--require ./die.cjs' } });
      expect(extras()).to.have.length(others.length + 1);
      await box.json([...next]);
      expect(extras()).to.have.members(others);
    });
  }
});
