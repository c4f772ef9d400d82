import fs from 'node:fs';
import { expect } from 'chai';
import MarkdownIt from 'markdown-it';
import stringWidth from 'string-width';
import { marked, numberedLines } from '../clients/lay-out.js';
import { createSandbox } from '../support/sandbox.js';

const RULES = `# Shop\n\n## Testing\n\n${numberedLines(40)}\n\n## Style\n\n${numberedLines(20)}\n`;
const HOSTILE = `# A\n\n## \x1b[2J <img src=x> @team | \`x\` [a](https://a.test)\n\nText.\n\n## ${'規約'.repeat(40)}\n\nText.`;
const CROWDED = {
  'CLAUDE.md': HOSTILE,
  'AGENTS.md': numberedLines(9000),
  ...marked('GEMINI.md', '.github/copilot-instructions.md', `packages/${'設計-long-'.repeat(9)}/CLAUDE.md`),
};

describe('thrift audit', () => {
  it('prints a table, the sections, the projection and the next step, and writes nothing', async () => {
    const box = createSandbox({ 'CLAUDE.md': RULES, 'api/CLAUDE.md': 'Version every route.' });
    const listing = () => fs.readdirSync(box.root, { recursive: true }).sort();
    const before = listing();
    const { code, stdout, stderr } = await box.run([
      'audit',
      '--all-clients',
      '--sessions=4',
      '--budget',
      '100',
      '--price-per-mtok=2.5',
    ]);
    expect([code, stderr, listing()]).to.deep.equal([0, '', before]);
    expect(stdout.split('\n').slice(2, 19).join('\n')).to.equal(`\
┌──────────────────────────────────────────────────────────────────────────────┐
│ Tokens                    Claude   Cursor   Copilot   Copilot CLI   OpenCode │
├─ at start ───────────────────────────────────────────────────────────────────┤
│ CLAUDE.md                    248      248       248           248        248 │
│ Total, in every request      248      248       248           248        248 │
├─ on demand ──────────────────────────────────────────────────────────────────┤
│ api/CLAUDE.md                  4        ·         ·             4          4 │
└──────────────────────────────────────────────────────────────────────────────┘
  A session runs one client, so the columns don't add up.

Where Claude Code's 248 tokens go
  163 ████████████████████  Testing
   82 ██████████            Style
    3 ▍                     Shop

What that costs in Claude Code
  $0.07 a month, for 248 tokens a session (992 a day, 29,760 a month).`);
    expect(stdout)
      .to.include('$2.5 for a million')
      .and.match(/\nNext\n/);
  });

  it('keeps its JSON contract', async () => {
    const box = createSandbox({ 'AGENTS.md': 'Use tabs.' });
    const { clients } = await box.json(['audit', '--path', box.project], { cwd: box.home });
    expect(clients.map(({ id }) => id)).to.deep.equal([
      'claude-code',
      'codex',
      'gemini',
      'cursor',
      'windsurf',
      'cline',
      'copilot',
      'copilot-cli',
      'opencode',
    ]);
    expect(clients[1].startTokens).to.equal(3);
    expect(clients[1].files[0]).to.include({ path: 'AGENTS.md', tokens: 3, load: 'start' });
  });

  it('fits 80 columns with every client, and lets no file steer the terminal', async () => {
    const { stdout } = await createSandbox(CROWDED).run(['audit', '--all', '--all-clients', '--history']);
    const lines = stdout.split('\n');
    expect(lines.filter((line) => stringWidth(line) > 80)).to.deep.equal([]);
    const tables = stdout.match(/^┌[^┘]*┘/gm);
    expect(tables).to.have.length(2);
    for (const table of tables) expect(new Set(table.split('\n').map((line) => stringWidth(line))).size).to.equal(1);
    expect(stdout).to.include('[2J').and.not.include('\x1b');
  });

  it('exits with 1 only above --max-tokens, and still reports', async () => {
    const box = createSandbox({ 'GEMINI.md': 'Use tabs.' });
    const [at, over] = await Promise.all(['3', '2'].map((limit) => box.run(['audit', '--max-tokens', limit])));
    expect([at.code, over.code]).to.deep.equal([0, 1]);
    expect(over.stdout).to.include('Over the limit of 2 tokens at start: Gemini CLI loads 3');
    const other = await box.json(['audit', '--max-tokens', '2', '--client', 'codex']);
    expect(other.limit).to.deep.equal({ maxTokens: 2, exceededBy: [] });
  });

  it('writes Markdown in which headings and names stay text', async () => {
    const { stdout } = await createSandbox(CROWDED).run(['audit', '--markdown', '--client', 'claude-code']);
    const html = new MarkdownIt({ html: true, linkify: true }).render(stdout);
    expect(html).to.include('<table>').and.include('@team | `x`');
    expect(html.replace(/<code>.*?<\/code>/g, '')).to.not.match(/<img|<a |@team/);
  });

  it('helps in a repository with no instruction file', async () => {
    const { code, stdout } = await createSandbox().run(['audit']);
    expect(code).to.equal(0);
    expect(stdout).to.include('No coding agent loads an instruction file here.').and.include('--path');
  });

  for (const [args, message] of [
    [['--path', 'nowhere'], 'does not exist'],
    [['--path', 'CLAUDE.md'], 'is a file'],
    [['--client', 'vim'], 'claude-code, codex'],
    [['--price-per-mtok', '1,5'], '--price-per-mtok must be a number'],
    [['--history', '--client', 'cursor'], "Gemini CLI's transcripts"],
  ]) {
    it(`explains what is wrong with ${args.join(' ')}`, async () => {
      const { code, stdout, stderr } = await createSandbox({ 'CLAUDE.md': RULES }).run(['audit', ...args]);
      expect([code > 0, stdout]).to.deep.equal([true, '']);
      expect(stderr).to.include(message);
    });
  }
});
