import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { createSandbox, repositoryRoot } from './support/sandbox.js';

const bin = path.join(repositoryRoot, 'bin', 'dev', 'start.mjs');

describe('npm start', () => {
  it('tours tune, a compaction, audit, slim, remember and recall, and leaves the home folder alone', async () => {
    const sandbox = createSandbox();
    const { code, stdout } = await sandbox.run([], { bin });
    expect(code).to.equal(0);
    expect(stdout).to.match(/compact at .*% of the bill.*kept your 6 messages.*Never change the ledger tables/s);
    expect(stdout).to.match(
      /CLAUDE\.md.*Slimmed.*- payments\.md: charges.*Remembered.*- Refunds over 200 euros.*Receipt: injected/s,
    );
    expect(fs.readdirSync(sandbox.home)).to.be.empty;
  });

  it('runs a command in the folder where it was typed', async () => {
    const sandbox = createSandbox({ 'AGENTS.md': 'Typed here.' });
    const { text } = await sandbox.json(['recall'], { bin, cwd: repositoryRoot, env: { INIT_CWD: sandbox.project } });
    expect(text).to.contain('Typed here.');
  });

  it('suggests the command that was probably meant', async () => {
    const { code, stderr } = await createSandbox().run(['recal', 'money'], { bin });
    expect(code).to.not.equal(0);
    expect(stderr).to.contain('Did you mean "thrift recall"?');
  });
});
