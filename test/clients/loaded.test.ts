import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import fc from 'fast-check';
import { parseDocument } from 'yaml';
import { importsOf, sentTextOf } from '../../src/lib/clients/claude-code/text.js';
import { parseFields } from '../../src/lib/clients/front-matter.js';
import { filesLoadedAtStart } from '../../src/lib/clients/loaded.js';
import { CLIENT_IDS } from '../../src/lib/clients/registry.js';
import { repositoryRoot } from '../support/sandbox.js';
import { CLAUDE_CODE_LAYOUTS, shortName } from './claude-code-layouts.js';
import { layOut, marked, numberedLines } from './lay-out.js';
import { CODEX_LAYOUTS, COPILOT_LAYOUTS, GEMINI_LAYOUTS, OPENCODE_LAYOUTS } from './other-layouts.js';

const LAYOUTS = {
  'claude-code': CLAUDE_CODE_LAYOUTS,
  codex: CODEX_LAYOUTS,
  gemini: GEMINI_LAYOUTS,
  'copilot-cli': COPILOT_LAYOUTS,
  opencode: OPENCODE_LAYOUTS,
};

for (const [client, layouts] of Object.entries(LAYOUTS)) {
  describe(`${client} loads at start`, () => {
    for (const layout of layouts) {
      it(layout.title, () => {
        const { load, nameOf } = layOut(layout);
        const atStart = load(client).files.filter((file) => file.load === 'start');
        expect(atStart.map(({ source }) => shortName(nameOf(source.path)))).to.deep.equal(layout.sent);
      });
    }
  });
}

describe('the text that Claude Code sends', () => {
  it('has no front matter or block comment, and keeps every other comment', () => {
    const text = '---\na: 1\n---\n\n<!-- a -->\n\nOne <!-- b -->\n\n```\n<!-- c -->\n```\n\n<!-- d\n\ne -->\nEnd\n';
    expect(sentTextOf(text)).to.equal('One <!-- b -->\n\n```\n<!-- c -->\n```\n\nEnd');
  });

  it('has the same imports whether or not the parser is needed to find them', () => {
    const pieces = ['@a.md', '@b.md', ' ', '\n', '\n\n', '- ', '> ', '# ', '**', '(', 'word', '. ', '[', '](x)', '`'];
    const exists = (name) => ['a.md', 'b.md'].includes(name);
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 8 }), (parts) => {
        const text = parts.join('');
        expect(importsOf(text, exists)).to.have.members(importsOf(`\`code\`\n\n${text}`, exists));
      }),
      { seed: 1, numRuns: 2000 },
    );
  });
});

describe('front matter', () => {
  it('reads as the YAML parser reads it', () => {
    const value = fc.constantFrom(
      'src/**',
      '"a b"',
      "'it'",
      'a: b',
      'a #b',
      'true',
      '"a\\n"',
      '[x, y]',
      'a:b',
      '7',
      'x "y"',
    );
    const field = fc.oneof(
      value.map((one) => ` ${one}`),
      fc.array(value, { minLength: 1, maxLength: 3 }).map((items) => items.map((item) => `\n  - ${item}`).join('')),
    );
    fc.assert(
      fc.property(field, field, (paths, name) => {
        const text = `paths:${paths}\nname:${name}\n`;
        const document = parseDocument(text);
        fc.pre(document.errors.length === 0);
        expect(parseFields(text)).to.deep.equal(document.toJS());
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('what Codex cuts', () => {
  it('is the end of the deepest file, at a whole character', () => {
    const { load } = layOut({ files: { 'AGENTS.md': 'a'.repeat(32_761), 'x/AGENTS.md': 'ééééé' }, cwd: 'x' });
    const deepest = load('codex').files[1];
    expect([deepest.sentText(), deepest.cut]).to.deep.equal(['ééé', { text: 'éé', limit: '32,768 bytes' }]);
  });
});

describe('filesLoadedAtStart', () => {
  it('gives real paths, imports included, and nothing that waits', () => {
    const { place, resolve } = layOut({
      files: { 'AGENTS.md': '@b.md', ...marked('b.md', 'x/CLAUDE.md'), '.claude/rules/a.md': '---\npaths: x\n---\nA' },
      links: { 'CLAUDE.md': 'AGENTS.md' },
    });
    expect(filesLoadedAtStart('claude-code', place)).to.deep.equal([resolve('AGENTS.md'), resolve('b.md')]);
  });

  it('still answers beside broken settings, link loops and a folder with the name of a file', () => {
    const { place, resolve } = layOut({
      files: {
        ...marked('AGENTS.md', 'CLAUDE.md/inside'),
        '.claude/settings.json': '{"claudeMdExcludes": [',
        '~/.codex/config.toml': 'project_doc_max_bytes = = 1',
      },
      links: { 'CLAUDE.local.md': 'CLAUDE.local.md', '.cursor/rules': '.cursor/rules' },
    });
    for (const client of CLIENT_IDS.filter((id) => id !== 'gemini')) {
      expect(filesLoadedAtStart(client, place), client).to.deep.equal([resolve('AGENTS.md')]);
    }
  });

  it('loads no parser for ordinary files', () => {
    const { place } = layOut({
      files: {
        'CLAUDE.md': `@AGENTS.md\n\n<!-- note -->\n${numberedLines(5)} \`@types/node\``,
        'AGENTS.md': 'Rules.',
        '.claude/rules/api.md': '---\npaths:\n  - "src/**"\n---\nA rule.',
        '.claude/settings.json': '{"hooks": {}}',
      },
    });
    const module = pathToFileURL(path.join(repositoryRoot, 'src', 'lib', 'clients', 'loaded.ts'));
    const script = `import { createRequire } from 'node:module';
      const { filesLoadedAtStart } = await import('${module}');
      const files = filesLoadedAtStart('claude-code', ${JSON.stringify(place)});
      console.log(JSON.stringify([files.length, Object.keys(createRequire('${module}').cache)]));`;
    const args = ['--import', 'tsx', '--input-type=module', '-e', script];
    const [count, modules] = JSON.parse(execFileSync(process.execPath, args, { cwd: repositoryRoot }).toString());
    expect(count).to.equal(2);
    expect(modules.filter((file) => /markdown-it|yaml|picomatch|smol-toml|jsonc/.test(file))).to.deep.equal([]);
  });
});
