import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { createProject, GUIDE, range } from '../slim/support.js';
import { thriftBin, writeFiles } from '../support/sandbox.js';
import { requestText, runClient } from './support/wire.mjs';

const planTo = (last) =>
  JSON.stringify({
    topics: [{ name: 'tides', when: 'a tide is read', ranges: [[range(GUIDE, '## Tides')[0], last]] }],
  });
const [, LAST] = range(GUIDE, 'tide stage 7');

/** Runs Thrift where the real client is on the PATH under its own name, and reaches only the mock. */
function slimWith(id, program, project, flags, options = {}) {
  const bin = path.join(project.root, 'bin');
  const around = (command) => {
    const quoted = command.map((word) => `'${word}'`).join(' ');
    writeFiles(bin, { [program]: `#!/bin/sh\nexec ${quoted} "$@"\n` });
    fs.chmodSync(path.join(bin, program), 0o755);
    return [process.execPath, thriftBin, 'slim', ...flags];
  };
  const PATH = [bin, path.dirname(process.execPath), '/usr/bin', '/bin'].join(path.delimiter);
  return runClient(id, project, { around, ...options, env: { PATH, ...options.env } });
}

for (const [id, program, model, signedOut] of [
  ['claude-code', 'claude', 'haiku', { ANTHROPIC_API_KEY: '' }],
  ['codex', 'codex', 'gpt-5.4', { DUMMY_KEY: '' }],
  ['gemini', 'gemini', 'gemini-2.5-pro', { GEMINI_API_KEY: '' }],
]) {
  describe(`slim --with ${program}`, () => {
    const flags = ['--with', program, '--model', model];

    it('asks without tools, asks again with the refusal, and saves the plan for --apply', async () => {
      const text = `${GUIDE}\nSee @../secret.txt and @/etc/passwd.\n`;
      const project = createProject({ 'CLAUDE.md': text });
      const script = [{ text: planTo(9000) }, { text: `Here it is:\n\`\`\`json\n${planTo(LAST)}\n\`\`\`` }];
      const { requests, stdout, stderr } = await slimWith(id, program, project, flags, { script });
      expect(requests, stderr).to.have.length(2);
      for (const request of requests) {
        expect(requestText(request)).to.include('1\t# Tidewater').and.not.include('root:x:');
        expect(JSON.stringify(request.body.tools ?? [])).to.not.match(/shell|bash|read_?file|exec_command/i);
      }
      expect(requestText(requests[1])).to.include('names line 9000');
      expect(stderr).to.match(/2 calls to .* used 20 input tokens and 10 output tokens\. That is \$0\.\d+/);
      expect(stdout).to.include('tides.md: a tide is read');
      expect(project.snapshot()).to.deep.equal({ 'CLAUDE.md': text });

      expect(await project.json(['slim', '--apply'])).to.include({ status: 'applied', plannedBy: 'plan' });
      project.undo();
      expect(await project.json(['slim', '--with', program, '--apply'], { env: { PATH: '' } })).to.include({
        plannedBy: 'plan',
      });
    });

    it('says how to sign in', async () => {
      const { code, stderr } = await slimWith(id, program, createProject(), flags, { env: signedOut });
      expect(code).to.equal(1);
      expect(stderr).to.include(`signed out: run "${program}`);
    });
  });
}

describe('slim --all --with', () => {
  it('asks once for each file, and applies the saved plans without asking again', async () => {
    const project = createProject({ 'CLAUDE.md': GUIDE, 'web/CLAUDE.md': GUIDE });
    const topics = ['invoice', 'tide', 'mail', 'release', 'report'].map((name) => ({
      name,
      when: `changing a ${name}`,
      ranges: [range(GUIDE, `${name} stage 1`, `${name} stage 7`)],
    }));
    const script = Array(2).fill({ text: JSON.stringify({ topics }) });
    const { requests, stdout, stderr } = await slimWith(
      'claude-code',
      'claude',
      project,
      ['--all', '--with', 'claude'],
      { script },
    );
    expect(requests, stderr).to.have.length(2);
    expect(stdout.match(/by your agent/g)).to.have.length(2);
    const { files } = await project.json(['slim', '--all', '--apply']);
    expect(files.map(({ status, plannedBy }) => `${status} ${plannedBy}`)).to.deep.equal([
      'applied plan',
      'applied plan',
    ]);
  });
});
