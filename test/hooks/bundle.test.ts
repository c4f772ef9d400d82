import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { repositoryRoot } from '../support/sandbox.js';
import { sandboxWith } from './session.js';

describe("a hook's bundle", () => {
  it('holds no glob matcher for prompts, and loads no costly built-in at its start', () => {
    const sourceOf = (name) => fs.readFileSync(path.join(repositoryRoot, 'dist/hooks', `${name}.cjs.source`), 'utf8');
    expect(sourceOf('tool-context.whole')).to.include('picomatch/lib/parse');
    expect(sourceOf('prompt-context')).to.not.include('picomatch/lib/parse');
    for (const name of ['prompt-context', 'session-context'])
      expect(sourceOf(name).match(/require\("node:(crypto|child_process|stream|zlib)"\)/g), name).to.equal(null);
  });

  it('works without its bytecode, and where the binary that the build chose is missing', async () => {
    const box = sandboxWith(['A fact.']);
    const copy = path.join(box.root, 'package');
    for (const name of ['package.json', 'bin', 'dist/hooks', 'dist/overhead.json', 'dist/o200k_base.bin']) {
      const filter = (file) => !file.endsWith('.cache');
      fs.cpSync(path.join(repositoryRoot, name), path.join(copy, name), { recursive: true, filter });
    }
    // Only libsql itself can now find its binary, as under pnpm.
    fs.mkdirSync(path.join(copy, 'node_modules'));
    const installed = path.join(repositoryRoot, 'node_modules');
    for (const { name } of fs.readdirSync(installed, { withFileTypes: true }).filter((entry) => entry.isDirectory())) {
      if (name !== '@libsql')
        fs.symlinkSync(path.join(installed, name), path.join(copy, 'node_modules', name), 'junction');
    }
    const { stdout, stderr } = await box.run(['session-context'], { bin: path.join(copy, 'bin', 'thrift.cjs') });
    expect(stdout, stderr).to.include('A fact.');
  });
});
