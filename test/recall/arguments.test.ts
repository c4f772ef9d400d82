import { expect } from 'chai';
import { createSandbox } from '../support/sandbox.js';

describe('text as an argument', () => {
  it('may start with a dash, wherever the flags stand', async () => {
    const sandbox = createSandbox();
    const text = '--no-verify is banned';
    const record = await sandbox.json(['remember', '--cues', '- git hooks', text, '--tag=a b']);
    expect(record).to.deep.include({ text, cues: '- git hooks', tags: ['a b'] });
    expect((await sandbox.json(['recall', '- git hooks', '--tag', ''])).text).to.equal(`- ${text}\n`);
    expect(await sandbox.json(['notebook', 'append', '- A bullet.'])).to.include({ preview: '- A bullet.' });
  });

  it('says how to pass words without quotes, or a word that looks like a flag', async () => {
    const sandbox = createSandbox();
    expect((await sandbox.run(['recall', 'how', 'to', 'deploy'])).stderr).to.contain('Put the text in quotes');
    expect((await sandbox.run(['search', '--force'])).stderr).to.contain('put it last, after "--"');
  });
});
