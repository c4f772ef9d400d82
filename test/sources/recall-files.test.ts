import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { createSandbox, writeFiles } from '../support/sandbox.js';
import { memoryIn } from '../support/workspace.js';

const GUIDE = `# Café guide

## Ports

| Service | Port |
|---|---|
${['alpha', 'bravo', 'charlie', 'delta', 'echo', 'foxtrot'].map((name, at) => `| ${name} | 80${at} |`).join('\n')}
| kiosk | 9100 |

## Releases
<!-- thrift:cues shipping rollout -->

Tag the build like this:

\`\`\`sh
git tag v1
\`\`\`

Menus
-----

Prices are in € and exclude “service”.
`;

const recallFrom = (files, task, request = {}) => memoryIn(createSandbox(files)).recall(task, request);

describe('recall from files', () => {
  it('gives a row its heading, its table header and its place', () => {
    const { text, memories } = recallFrom({ 'CLAUDE.md': GUIDE }, 'kiosk', { budgetTokens: 28 });
    expect(text).to.equal('[CLAUDE.md]\n## Ports\n| Service | Port |\n|---|---|\n| kiosk | 9100 |\n');
    expect(memories[0].source).to.deep.equal({ path: 'CLAUDE.md', from: 13, to: 13 });
  });

  it('finds a section by its cues without showing them, and keeps a code block with its lead-in', () => {
    const { text } = recallFrom({ 'CLAUDE.md': GUIDE }, 'rollout');
    expect(text).to.equal('[CLAUDE.md]\n## Releases\n\nTag the build like this:\n\n```sh\ngit tag v1\n```\n');
  });

  it('treats an always section as pinned', () => {
    const files = { 'AGENTS.md': `${GUIDE}\n## Conduct\n<!-- thrift:always -->\nBe brief.\n` };
    expect(recallFrom(files, 'bake sourdough').text).to.equal('[AGENTS.md]\n## Conduct\nBe brief.\n');
  });

  for (const [form, content] of Object.entries({
    'a BOM and CRLF': `\ufeff${GUIDE.replaceAll('\n', '\r\n')}`,
    'UTF-16': Buffer.from(`\ufeff${GUIDE}`, 'utf16le'),
    'Windows-1252': Buffer.from(GUIDE.replace('€', '\x80').replace('“', '\x93').replace('”', '\x94'), 'latin1'),
  })) {
    it(`reads a file with ${form} like a clean one`, () => {
      const { text } = recallFrom({ 'AGENTS.md': content }, 'menu prices');
      expect(text).to.equal('[AGENTS.md]\nMenus\n-----\n\nPrices are in € and exclude “service”.\n');
    });
  }

  it('uses front matter and XML-like tags to find text, and shows neither', () => {
    const rule = '---\ndescription: Payroll exports\n---\n<typography>\nHeadings use sentence case.\n</typography>\n';
    for (const task of ['payroll exports', 'typography']) {
      expect(recallFrom({ '.cursor/rules/a.mdc': rule }, task).text).to.equal(
        '[.cursor/rules/a.mdc]\nHeadings use sentence case.\n',
      );
    }
  });

  it('reads every kind of source, and an agent folder for that agent alone', () => {
    const shared = [
      'MEMORY.md',
      'agents.md',
      'CLAUDE.md',
      'GEMINI.md',
      '.cursorrules',
      '.windsurfrules',
      '.clinerules/a.md',
    ];
    shared.push(
      '.cursor/rules/a/b.mdc',
      '.windsurf/rules/a.md',
      '.github/copilot-instructions.md',
      '.claude/rules/a.md',
      '.thrift/a/b.md',
    );
    const names = [...shared, 'memory/qa/a.md', 'memory/dev/a.md', 'memory/reports/a.md', 'README.md'];
    const memory = memoryIn(createSandbox(Object.fromEntries(names.map((name) => [name, `From ${name}`]))));
    const pathsFor = (agentId) => memory.recall(undefined, { agentId }).memories.map(({ source }) => source.path);
    expect(pathsFor('qa')).to.have.members([...shared, 'memory/qa/a.md']);
    for (const agentId of ['reports', '..', undefined]) expect(pathsFor(agentId)).to.have.members(shared);
  });

  it('returns text that stands in two files or in the store once', () => {
    const memory = memoryIn(
      createSandbox({ 'CLAUDE.md': '- Lint before pushing.\n', 'AGENTS.md': '* Lint before pushing.\n\nMore.\n' }),
    );
    memory.remember('Lint before pushing.');
    expect(memory.recall('lint').text.match(/Lint before/g)).to.have.length(1);
  });

  it('shows an edit or a removal at the next recall', () => {
    const sandbox = createSandbox({ 'AGENTS.md': 'The port is 1111.' });
    const memory = memoryIn(sandbox);
    expect(memory.texts('port')).to.deep.equal(['The port is 1111.']);
    writeFiles(sandbox.project, { 'AGENTS.md': 'The port is 2222.' });
    expect(memory.texts('port')).to.deep.equal(['The port is 2222.']);
    fs.rmSync(path.join(sandbox.project, 'AGENTS.md'));
    expect(memory.texts('port')).to.be.empty;
  });

  it('does not follow a link out of the project, or round in a loop', () => {
    const sandbox = createSandbox({ '.thrift/own.md': 'Own text.' });
    writeFiles(sandbox.home, { 'private/diary.md': 'Private text.' });
    fs.symlinkSync(path.join(sandbox.home, 'private', 'diary.md'), path.join(sandbox.project, 'CLAUDE.md'));
    fs.symlinkSync(path.join(sandbox.home, 'private'), path.join(sandbox.project, '.thrift', 'linked'), 'junction');
    fs.symlinkSync(path.join(sandbox.project, '.thrift'), path.join(sandbox.project, '.thrift', 'loop'), 'junction');
    expect(memoryIn(sandbox).texts()).to.deep.equal(['Own text.']);
  });

  it('warns of a file over the size limit and reads the rest', () => {
    const { warnings, text } = recallFrom(
      { 'AGENTS.md': 'Small.', 'CLAUDE.md': 'x'.repeat(4 * 1024 * 1024 + 1) },
      undefined,
    );
    expect(warnings.join()).to.match(/CLAUDE\.md has 4194305 bytes; the limit is 4 MiB/);
    expect(text).to.contain('Small.');
  });

  it('obeys the flags and variables that move or switch off file recall', async () => {
    const sandbox = createSandbox({ 'AGENTS.md': 'From the project.' });
    writeFiles(sandbox.home, { 'other/AGENTS.md': 'From elsewhere.' });
    const textWith = async (args, env = {}) => (await sandbox.json(['recall', ...args], { env })).text;
    expect(await textWith(['--file-root=~/other'])).to.contain('From elsewhere.');
    expect(await textWith([], { THRIFT_FILE_ROOT: '~/other' })).to.contain('From elsewhere.');
    expect(await textWith(['--file-memory=false'])).to.equal('');
    expect(await textWith([], { THRIFT_FILE_MEMORY: '0' })).to.equal('');
    expect(await textWith(['--file-memory', 'true'], { THRIFT_FILE_MEMORY: '0' })).to.contain('From the project.');
  });
});
