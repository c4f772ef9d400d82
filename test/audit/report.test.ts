import { expect } from 'chai';
import { marked, numberedLines } from '../clients/lay-out.js';
import { referenceTokens } from '../support/tokens.js';
import { agent, auditOf, clientOf, pathsOf } from './run.js';

describe('the audit', () => {
  it('counts what each client sends of a file, and projects the heaviest alone', () => {
    const body = numberedLines(900);
    const whole = `---\ntitle: Rules\n---\n<!-- for people -->\n\n${body}`;
    const report = auditOf({ files: { 'AGENTS.md': whole, '~/.gemini/GEMINI.md': 'Short.' } }, { pricePerMTok: 0.25 });
    const tokens = referenceTokens(whole);
    expect(clientOf(report, 'claude-code').startTokens).to.equal(referenceTokens(body));
    expect(report.projection).to.deep.equal({
      client: 'codex',
      tokensPerSession: tokens,
      sessionsPerDay: 10,
      tokensPerDay: tokens * 10,
      tokensPerMonth: tokens * 300,
      pricePerMTok: 0.25,
      monthlyCostUsd: (tokens * 300 * 0.25) / 1e6,
      tokenBudget: 2000,
      projectedSavingPct: (tokens - 2000) / tokens,
    });
  });

  it('lists nested files as on demand for the clients that look for them', () => {
    const files = marked(
      'AGENTS.md',
      'a/AGENTS.md',
      'a/CLAUDE.md',
      'b/AGENTS.md',
      'b/GEMINI.md',
      'c/.claude/rules/r.md',
    );
    const report = auditOf({ files });
    expect(pathsOf(report, 'claude-code', 'on-demand')).to.deep.equal([
      'a/CLAUDE.md',
      'b/AGENTS.md',
      'c/.claude/rules/r.md',
    ]);
    expect(pathsOf(report, 'gemini', 'on-demand')).to.deep.equal(['b/GEMINI.md']);
    expect(pathsOf(report, 'codex', 'on-demand')).to.deep.equal([]);
  });

  it('skips dependency and ignored folders, yet sees ignored files', () => {
    const hidden = ['node_modules/p', 'a/vendor', 'out', 'a/gen', 'private', '.claude/worktrees/w'];
    const files = {
      ...marked(...hidden.map((folder) => `${folder}/CLAUDE.md`), 'CLAUDE.local.md', 'a/CLAUDE.local.md'),
      ...marked('gen/CLAUDE.md', 'a/out/CLAUDE.md'),
      '.gitignore': 'out/\r\nCLAUDE.local.md\r\n',
      'a/.gitignore': '/gen\n!out/',
      '.git/info/exclude': 'private',
    };
    const report = auditOf({ files });
    expect(pathsOf(report, 'claude-code', 'start')).to.deep.equal(['CLAUDE.local.md']);
    expect(pathsOf(report, 'claude-code', 'on-demand')).to.deep.equal([
      'a/CLAUDE.local.md',
      'a/out/CLAUDE.md',
      'gen/CLAUDE.md',
    ]);
    expect(report.unloaded).to.deep.equal([]);
  });

  it('lists the files that no client loads', () => {
    const idle = ['.claude/CLAUDE.local.md', '.cursor/rules/a.md', 'AGENTS.local.md', 'MEMORY.md', 'x/.cursorrules'];
    const { unloaded } = auditOf({ files: marked(...idle, 'CLAUDE.md', 'README.md') });
    expect(unloaded.map((file) => file.path)).to.deep.equal(idle);
    expect(unloaded[1].reason).to.equal('Cursor: a rule must be named .mdc');
  });

  it('warns of link loops, broken links and oversized files, and goes on', () => {
    const report = auditOf({
      files: { ...marked('AGENTS.md'), 'GEMINI.md': 'x'.repeat(4 * 1024 * 1024 + 1) },
      links: { 'CLAUDE.md': 'CLAUDE.md', 'a/up': '.', '.cursorrules': 'gone' },
    });
    expect(pathsOf(report, 'claude-code', 'start')).to.deep.equal(['AGENTS.md']);
    expect(report.warnings).to.have.length(4);
    expect(report.warnings.join('\n'))
      .to.match(/up links to a folder above/)
      .and.match(/CLAUDE.md: its links form a loop/)
      .and.match(/cursorrules links to a file that does not exist/)
      .and.match(/limit is 4 MiB/);
  });

  it('gives the same counts however the file was saved', () => {
    const text = '---\npaths: src/**\n---\n# Règles\n\n<!-- x -->\nÉcrire des tests.\n';
    const forms = [text, `\ufeff${text}`, text.replaceAll('\n', '\r\n'), Buffer.from(`\ufeff${text}`, 'utf16le')];
    for (const form of forms) {
      const [file] = clientOf(auditOf({ files: { '.claude/rules/a.md': form } }), 'claude-code').files;
      expect(file).to.include({ load: 'on-demand', tokens: referenceTokens('# Règles\n\nÉcrire des tests.') });
    }
  });

  it('divides a file into sections that add up, opening a dominant one', () => {
    const part = (heading, lines) => `${heading}\n\n${numberedLines(lines)}\n\n`;
    const text = [
      part('# App', 1),
      part('## A', 5),
      part('### A1', 5),
      part('## B', 1),
      part('### B1', 30),
      part('### B2', 9),
    ];
    const [file] = clientOf(auditOf({ files: { 'CLAUDE.md': text.join('') } }), 'claude-code').files;
    expect(file.sections.map(({ title }) => title)).to.deep.equal(['App', 'A', 'B', 'B1', 'B2']);
    expect(file.sections.reduce((all, { tokens }) => all + tokens, 0)).to.equal(file.tokens);
  });

  it('counts the descriptions of skills, commands and agents apart from the files', () => {
    const files = {
      '.claude/skills/ship/SKILL.md': `---\ndescription: Ships it.\n---\n${numberedLines(50)}`,
      '.claude/skills/off/SKILL.md': '---\ndescription: Hidden.\ndisable-model-invocation: true\n---\n',
      '~/.claude/commands/git/sync.md': '# Sync the branch\nSteps.',
      '.claude/agents/qa.md': agent('qa', 'tools: Read'),
    };
    const client = clientOf(auditOf({ files }), 'claude-code');
    const lines = ['- git:sync: Sync the branch', '- ship: Ships it.', '- qa: Checks things. (Tools: Read)'];
    expect(client.descriptions.map(({ tokens }) => tokens)).to.deep.equal(lines.map(referenceTokens));
    expect(client.startTokens).to.equal(0);
  });

  it('says which definition makes Claude Code load a notebook', () => {
    const files = {
      ...marked('.claude/agent-memory/scout/MEMORY.md', '~/.claude/agent-memory/other/MEMORY.md'),
      '.claude/agent-memory/qa/MEMORY.md': numberedLines(210),
      '.claude/agents/tester.md': agent('qa', 'memory: project'),
      '.claude/agents/scout.md': agent('scout', 'memory: user'),
    };
    const report = auditOf({ files });
    expect(report.notebooks.map((it) => [it.agent, it.definition])).to.have.deep.members([
      ['qa', '.claude/agents/tester.md'],
      ['scout', null],
    ]);
    expect(clientOf(report, 'claude-code').files).to.have.length(1);
    expect(clientOf(report, 'claude-code').files[0]).to.include({
      load: 'on-demand',
      tokens: referenceTokens(numberedLines(200)),
    });
    expect(report.unloaded.map((file) => file.path)).to.deep.equal(['.claude/agent-memory/scout/MEMORY.md']);
  });

  it('lists a topic as on demand for the clients whose index names it', () => {
    const files = {
      'CLAUDE.md': '- Tests: .thrift/topics/tests.md',
      ...marked('GEMINI.md', '.thrift/topics/tests.md'),
    };
    const report = auditOf({ files });
    expect(pathsOf(report, 'claude-code', 'on-demand')).to.deep.equal(['.thrift/topics/tests.md']);
    expect([pathsOf(report, 'gemini', 'on-demand'), report.unloaded]).to.deep.equal([[], []]);
  });
});
