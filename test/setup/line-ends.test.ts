import { expect } from 'chai';
import fc from 'fast-check';
import { applyInit } from '../../src/lib/setup/init.js';
import { homeWith } from './support.js';

const CONFIGS = {
  '.claude/settings.json': '{\n  "hooks": {\n    "SessionStart": [\n      { "hooks": [] }\n    ]\n  }\n}\n',
  '.gemini/settings.json': '\ufeff{\n  // The look\n  "ui": {\n    "theme": "é"\n  } // dark\n\n}\n',
  '.codex/config.toml': '# mine\nmodel = "x"\n\n[mcp_servers.db]\ncommand = "db" # keep\n\n',
};

describe('settings with mixed line ends', () => {
  it('are wired, and restored to the byte by --undo', () => {
    const property = fc.property(fc.infiniteStream(fc.constantFrom('\n', '\r\n')), (ends) => {
      const files = Object.entries(CONFIGS).map(([name, text]) => [name, text.replace(/\n/g, () => ends.next().value)]);
      const box = homeWith(Object.fromEntries(files));
      const place = { cwd: box.project, env: box.env };
      applyInit(place);
      for (const [name] of files) expect(box.read(name)).to.include('thrift.cjs');
      applyInit({ ...place, undo: true });
      for (const [name, text] of files) expect(box.read(name)).to.equal(text);
    });
    fc.assert(property, { seed: 19, numRuns: 20 });
  });
});
