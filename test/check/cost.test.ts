import fs from 'node:fs';
import { expect } from 'chai';
import { auditProject } from '../../src/lib/audit/audit.js';
import { numberedLines } from '../clients/lay-out.js';
import { writeFiles } from '../support/sandbox.js';
import { referenceTokens } from '../support/tokens.js';
import { repository, rules, slimmed } from './support.js';

const [ROOT, API, WEB] = [rules(10), numberedLines(100), 'Use the design tokens.'];
const monorepo = (files = {}) =>
  repository({ 'AGENTS.md': ROOT, 'apps/api/AGENTS.md': API, 'apps/web/AGENTS.md': WEB, ...files });
const failures = (report) => report.findings.filter(({ severity }) => severity === 'error');
const API_TOTAL = referenceTokens(ROOT) + referenceTokens(API);

describe("check's budgets", () => {
  it('hold for every client from every folder, and name the folder', () => {
    const repo = monorepo();
    expect(repo.check({ maxTokens: API_TOTAL }).passed).to.equal(true);
    const [finding, ...others] = failures(repo.check({ maxTokens: API_TOTAL - 1, cwd: repo.at('apps/web') }));
    expect(others).to.deep.equal([]);
    expect(finding).to.include({ kind: 'budget', path: 'apps/api/AGENTS.md' });
    expect(finding.message)
      .to.include(`Started in apps/api, Claude Code loads ${API_TOTAL} tokens, 1 over`)
      .and.include('Codex');
    expect(repo.check({ maxTokens: API_TOTAL - 1, client: 'cursor' }).passed).to.equal(true);
  });

  it('make one finding of a large root file, and another of a folder that is too large itself', () => {
    const found = failures(monorepo().check({ maxTokens: 20 }));
    expect(found.map(({ path }) => path)).to.deep.equal(['AGENTS.md', 'apps/api/AGENTS.md']);
    expect(found[0].message).to.include('That puts apps/web');
  });

  it('count as audit does, through links and imports', () => {
    const repo = monorepo({
      'apps/api/CLAUDE.md': '@notes/a.md',
      'apps/api/notes/a.md': API,
      'shared/rules/a.md': WEB,
      '.claude/x': '',
    });
    fs.symlinkSync('AGENTS.md', repo.at('CLAUDE.md'));
    fs.symlinkSync('../shared/rules', repo.at('.claude/rules'));
    for (const { folder, clients } of repo.check().folders) {
      const audited = auditProject({ cwd: repo.at(folder), env: repo.env }).clients.filter(
        (one) => one.startTokens > 0,
      );
      expect(clients).to.deep.equal(audited.map(({ id, startTokens }) => ({ id, startTokens })));
    }
    repo.commit();
    expect(repo.check({ base: 'HEAD' }).base).to.deep.include({ files: [], folders: [] });
  });

  it("count only the repository's own files", () => {
    const repo = monorepo({ '.gitignore': 'GEMINI.md\n' });
    const before = repo.check({ maxTokens: 100 });
    writeFiles(repo.home, {
      '.claude/CLAUDE.md': API,
      '.codex/AGENTS.md': API,
      '.codex/config.toml': 'project_doc_max_bytes = 9',
    });
    writeFiles(repo.root, { 'CLAUDE.md': API });
    repo.write({
      'CLAUDE.local.md': API,
      'GEMINI.md': API,
      '.claude/settings.local.json': '{"claudeMdExcludes":["**"]}',
    });
    fs.symlinkSync('../CLAUDE.md', repo.at('.cursorrules'));
    const after = repo.check({ maxTokens: 100, env: { ...repo.env, CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1' } });
    expect({ ...after, shownClients: before.shownClients }).to.deep.equal(before);
  });

  it('can be committed for single folders, where they come before --max-tokens', () => {
    const repo = monorepo({ '.thrift/check.yaml': 'budgets:\n  apps/api/: 9000\n  apps/*: 100\n  old: 5\n' });
    expect(repo.found({ maxTokens: 300 })).to.deep.equal([
      'budget apps/web/AGENTS.md:1',
      'dead-budget .thrift/check.yaml:4',
    ]);
    repo.write({ '.thrift/check.yaml': 'ignore: apps/api\n' });
    expect(repo.found({ maxTokens: 300 })).to.deep.equal([]);
    repo.write({ '.thrift/check.yaml': 'budgets:\n  .: 4k\n' });
    expect(() => repo.check()).to.throw('.thrift/check.yaml:2: a budget is a whole number');
  });

  it("hold the standing total too, with the repository's skills and not the user's", () => {
    const skill = (name) => `---\nname: ${name}\ndescription: ${rules(1).slice(2).repeat(9)}\n---\nSteps.`;
    const repo = repository({
      'CLAUDE.md': WEB,
      '.mcp.json': '{"mcpServers":{"db":{"command":"db"}}}',
      '.gitignore': 'mine/',
    });
    repo.write({ '.claude/skills/berths/SKILL.md': skill('berths') });
    const [{ standingTokens }] = auditProject({ cwd: repo.project, env: repo.env }).clients;
    repo.write({ '.claude/skills/mine/SKILL.md': skill('mine') });
    writeFiles(repo.home, { '.claude/skills/own/SKILL.md': skill('own') });
    const options = { client: 'claude-code', maxStandingTokens: standingTokens };
    expect(repo.check(options)).to.deep.include({
      passed: true,
      standing: [{ folder: '.', client: 'claude-code', standingTokens, uncounted: ['db'] }],
    });
    expect(repo.found({ ...options, maxStandingTokens: standingTokens - 1 })).to.deep.equal([
      'standing .claude/skills/berths/SKILL.md:1',
    ]);
  });

  it('work outside git', () => {
    const repo = monorepo();
    fs.rmSync(repo.at('.git'), { recursive: true });
    expect(repo.found({ maxTokens: API_TOTAL - 1 })).to.deep.equal(['budget apps/api/AGENTS.md:1']);
    expect(() => repo.check({ base: 'HEAD' })).to.throw('--base needs git and a repository');
  });
});

describe('check --base', () => {
  it('shows the change by file and client, and fails once on the file that grew', () => {
    const repo = monorepo();
    repo.commit();
    const grown = `${ROOT}\nAlways sign your commits.`;
    repo.write({ 'AGENTS.md': grown });
    const [beforeTokens, afterTokens] = [referenceTokens(ROOT), referenceTokens(grown)];
    const maxGrowth = afterTokens - beforeTokens;
    const { base, passed } = repo.check({ base: 'HEAD', maxGrowth });
    expect(passed).to.equal(true);
    expect(base.files).to.deep.include({
      path: 'AGENTS.md',
      load: 'start',
      client: 'codex',
      beforeTokens,
      afterTokens,
    });
    expect(base.folders.filter(({ client }) => client === 'codex')).to.have.length(3);
    expect(repo.found({ base: 'HEAD', maxGrowth: maxGrowth - 1 })).to.deep.equal(['growth AGENTS.md:11']);
  });

  it("sees new folders, deleted files and the commit's own imports", () => {
    const repo = repository({ 'CLAUDE.md': '@docs/a b.md @docs/old.md', 'docs/old.md': ROOT });
    repo.commit();
    fs.rmSync(repo.at('docs'), { recursive: true });
    repo.write({ 'é pkg/CLAUDE.md': API });
    const { base, findings } = repo.check({ base: 'HEAD', maxGrowth: 0, client: 'claude-code' });
    expect(base.files.map(({ path, beforeTokens, afterTokens }) => [path, beforeTokens, afterTokens])).to.deep.equal([
      ['docs/old.md', referenceTokens(ROOT), 0],
      ['é pkg/CLAUDE.md', 0, referenceTokens(API)],
    ]);
    expect(findings[0]).to.include({ kind: 'growth', path: 'é pkg/CLAUDE.md' });
  });

  it('takes a renamed folder for no growth, but not what it gained', () => {
    const repo = repository({ 'CLAUDE.md': '# Shop\n', 'web/CLAUDE.md': rules(60) });
    repo.commit();
    repo.git(['mv', 'web', 'site']);
    expect(repo.found({ base: 'HEAD', maxGrowth: 100 })).to.deep.equal([]);
    repo.write({ 'site/CLAUDE.md': rules(80) });
    expect(repo.check({ base: 'HEAD', maxGrowth: 100 }).findings.map(({ kind }) => kind)).to.deep.equal(['growth']);
  });

  it('shows a topic that grew, without counting it as growth at start', () => {
    const repo = slimmed();
    repo.commit();
    repo.edit('.thrift/topics/invoices.md', 'Invoices', `${API}\nInvoices`);
    const { passed, base } = repo.check({ base: 'HEAD', maxGrowth: 0 });
    expect(passed).to.equal(true);
    expect(base.files[0]).to.include({ path: '.thrift/topics/invoices.md', load: 'on-demand' });
  });

  it('refuses a name that is no commit', () => {
    for (const base of ['origin/main', '--all'])
      expect(() => monorepo().check({ base })).to.throw('is no commit in this clone');
  });
});
