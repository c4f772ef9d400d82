import { expect } from 'chai';
import { marked, numberedLines } from '../clients/lay-out.js';
import { referenceTokens } from '../support/tokens.js';
import { auditOf } from './run.js';

const findings = (files, kind, cwd) => auditOf({ files, cwd }).findings.filter((finding) => finding.kind === kind);
const missingIn = (text, files = {}) =>
  findings({ 'CLAUDE.md': text, ...marked('src/api/users.ts'), ...files }, 'missing-path').map((it) => it.missing);

const RULE = 'Store money as integer cents and never round before the last step of a calculation.';

describe('the audit finds', () => {
  it('text that files loaded together repeat, however it is wrapped', () => {
    const again = '- **Store money** as integer cents and never round\n  before the last step of a calculation.';
    const found = findings(
      { 'CLAUDE.md': `# A\n${RULE}`, '.claude/rules/b.md': `# B\nOther words.\n${again}` },
      'repeat',
    );
    expect(found).to.have.length(1);
    expect(found[0]).to.include({ path: '.claude/rules/b.md', line: 3, tokens: referenceTokens(again) });
    expect(found[0].message).to.include('repeat CLAUDE.md').and.include('Claude Code, Copilot and Copilot CLI');
  });

  it('repeats in Chinese', () => {
    const rule = '金额一律以整数分存储，计算的最后一步之前不得四舍五入。';
    expect(findings({ 'CLAUDE.md': rule, 'CLAUDE.local.md': rule }, 'repeat')).to.have.length(1);
  });

  it('no repeat between files that never load together', () => {
    expect(findings({ 'CLAUDE.md': RULE, 'GEMINI.md': RULE, 'x/CLAUDE.md': RULE }, 'repeat')).to.deep.equal([]);
  });

  it('links, imports and paths that lead nowhere, with their lines', () => {
    const text =
      'See [it](docs/gone%20away.md#top).\n@notes.md\nEdit `src/old.ts:12`, `lib/a/` or src/b.ts.\nRun `node ./scripts/c.js`.';
    const found = findings({ 'CLAUDE.md': text, ...marked('src/api/users.ts') }, 'missing-path');
    expect(found.map(({ line, missing }) => `${line} ${missing}`)).to.have.members([
      ...['1 docs/gone away.md', '2 notes.md', '3 src/old.ts', '3 lib/a/', '3 src/b.ts', '4 ./scripts/c.js'],
    ]);
  });

  it('no missing path in what exists, is generated, is an example or is no path', () => {
    const text = [
      '`src/api/users.ts` `src/api/users` `api/users.ts` [a](/src/api/users.ts) [b](mdc:src/api) [c](#top)',
      '`dist/main.js` `src/gen/types.ts` `src/**/*.ts` `src/<name>.ts` `src/foo.ts` `path/to/file.ts`',
      '`application/json` `next/image` `@scope/pkg` and/or `/api/v1` `./utils` https://a.test/src/b.ts Node.js/Deno',
      '[site](https://a.test/b.md) `github.com/a/b.go` me@a.test `~/.config/a.json`',
      'For example `src/order.ts`.\n```\nsrc/tree.ts\n```',
    ].join('\n');
    expect(missingIn(text, { '.gitignore': 'gen/' })).to.deep.equal([]);
  });

  it('the part that a client cuts, and where it starts', () => {
    const text = numberedLines(4000);
    const [cut] = findings({ 'AGENTS.md': text }, 'cut');
    const line = text.slice(0, 32_768).split('\n').length;
    expect(cut).to.include({ path: 'AGENTS.md', line, tokens: referenceTokens(text.slice(32_768)) });
    expect(cut.message).to.include('Codex stops at 32,768 bytes');
  });

  it('a UTF-16 file, which Claude Code garbles', () => {
    const bytes = Buffer.from(`\ufeff${RULE}`, 'utf16le');
    const [found] = findings({ 'CLAUDE.md': bytes }, 'encoding');
    expect(found).to.include({ path: 'CLAUDE.md', tokens: referenceTokens(bytes.toString()) });
  });

  it('every other file that is not UTF-8, once, whichever client loads it', () => {
    const latin = Buffer.from('# Règles\nLe café est prêt.', 'latin1');
    const damaged = Buffer.concat([Buffer.from('Déjà vu, à côté.\n'), Buffer.from([0x92])]);
    const files = { 'AGENTS.md': latin, '.cursorrules': latin, 'GEMINI.md': damaged, 'a/GEMINI.md': 'A real \ufffd.' };
    const found = findings(files, 'encoding');
    expect(found.map(({ path }) => path)).to.have.members(['AGENTS.md', '.cursorrules', 'GEMINI.md']);
    expect(found[0].message).to.equal(
      'Saved as windows-1252, so Claude Code and Codex would garble 3 characters. Save it as UTF-8.',
    );
    expect(found[1]).to.include({ path: 'GEMINI.md', line: 2 });
    expect(findings({ '.claude/skills/a/SKILL.md': latin }, 'encoding')).to.have.length(1);
  });

  it('a nested AGENTS.md that Claude Code will not load', () => {
    const files = { ...marked('CLAUDE.md', 'AGENTS.md', 'a/AGENTS.md', 'b/AGENTS.md'), 'b/CLAUDE.md': '@AGENTS.md' };
    expect(findings(files, 'skipped').map(({ path }) => path)).to.deep.equal(['a/AGENTS.md']);
    expect(findings(marked('AGENTS.md', 'a/AGENTS.md'), 'skipped')).to.deep.equal([]);
  });

  it("a parent's files that Codex and Gemini CLI skip in a submodule", () => {
    const files = { ...marked('AGENTS.md', 'GEMINI.md', 'CLAUDE.md'), 'lib/.git': 'gitdir: ../.git/modules/lib' };
    const found = findings(files, 'skipped', 'lib').map(({ path, message }) => `${path.slice(-9)} ${message}`);
    expect(found).to.have.length(2);
    expect(found[0]).to.match(/^AGENTS.md Not loaded by Codex.*submodule/);
    expect(found[1]).to.match(/^GEMINI.md Not loaded by Gemini CLI.*submodule/);
    expect(findings(files, 'skipped', 'other')).to.deep.equal([]);
  });

  it('globs: where Claude Code needs paths:', () => {
    const files = {
      '.claude/rules/a.md': '---\nglobs: *.ts\n---\nRule.',
      '.claude/rules/b.md': '---\nglobs: src/**\npaths: src/**\n---\nRule.',
      '.cursor/rules/c.mdc': '---\nglobs: src/**\n---\nRule.',
    };
    expect(findings(files, 'scope').map(({ path }) => path)).to.deep.equal(['.claude/rules/a.md']);
  });

  it('an import that is silently left out', () => {
    const [found] = findings({ 'CLAUDE.md': '@style.md', ...marked('style.md') }, 'skipped', 'app');
    expect(found.message).to.equal(
      'Not loaded by Claude Code: an import from outside the working folder needs your approval.',
    );
  });
});
