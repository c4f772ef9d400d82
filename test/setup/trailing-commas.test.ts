import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { parse } from 'jsonc-parser';
import { createSandbox, writeFiles } from '../support/sandbox.js';

describe('init beside trailing commas', () => {
  for (const text of [
    '{"model":"x/y",}',
    '{\n  "model": "x/y", // mine\n}\n',
    '{\n  "mcp": {\n    "db": { "type": "local", "command": ["db",], },\n  },\n}\n',
  ]) {
    it(`wires OpenCode, which takes them, and restores ${JSON.stringify(text)}`, async () => {
      const box = createSandbox();
      const name = path.join('.config', 'opencode', 'opencode.json');
      const read = () => fs.readFileSync(path.join(box.home, name), 'utf8');
      writeFiles(box.home, { [name]: text });
      await box.json(['init', '--client', 'opencode']);
      const errors = [];
      expect(parse(read(), errors, { allowTrailingComma: true }).mcp).to.have.property('thrift');
      expect(errors).to.deep.equal([]);
      await box.json(['init', '--undo']);
      expect(read()).to.equal(text);
    });
  }
});
