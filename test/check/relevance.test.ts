import fs from 'node:fs';
import { expect } from 'chai';
import { writeFiles } from '../support/sandbox.js';
import { repository, rules } from './support.js';

describe('check --base', () => {
  function withOldWarnings() {
    const repo = repository({
      'CLAUDE.md': 'See src/gone.ts and src/app.ts.\n\n<!-- thrift:ignore missing-path -->\nSee src/quiet.ts.\n',
      'web/AGENTS.md': 'Be brief.',
      '.claude/rules/old.md': '---\npaths: old/**\n---\nOld.',
      '.claude/rules/app.md': '---\npaths: src/app.*\n---\nApp.',
      '.thrift/check.yaml': 'budgets:\n  gone: 100\n',
      'src/app.ts': '',
      'src/other.ts': '',
    });
    repo.commit();
    const news = () =>
      repo
        .check({ base: 'HEAD' })
        .findings.filter(({ wasInBase }) => !wasInBase)
        .map(({ kind, path, missing }) => `${kind} ${missing ?? path}`);
    return { ...repo, news };
  }

  it('counts the warnings that the base had, and shows one table of the change', async () => {
    const repo = withOldWarnings();
    repo.edit('CLAUDE.md', /^/, `${rules(3)}\n`);
    const { stdout } = await repo.run(['check', '--base', 'HEAD', '--annotations']);
    expect(stdout).to.include('4 warnings from before this change').and.not.include('gone');
    expect(stdout).to.match(/Change in tokens since HEAD +Claude Code\nCLAUDE\.md +\+\d+\n\n/);
    expect((await repo.run(['check', '--base', 'HEAD', '--all'])).stdout).to.include('src/gone.ts');
    expect(await repo.run(['check', '--base', 'HEAD', '--strict'])).to.include({ code: 1 });
  });

  it('shows what the change broke, also in a file that it did not touch', () => {
    const repo = withOldWarnings();
    fs.rmSync(repo.at('src/app.ts'));
    expect(repo.news()).to.deep.equal(['dead-rule .claude/rules/app.md', 'missing-path src/app.ts']);
    repo.write({ 'src/app.ts': '' });
    repo.edit('CLAUDE.md', /<!--.*/, 'See src/fresh.ts.');
    expect(repo.news()).to.deep.equal(['missing-path src/fresh.ts', 'missing-path src/quiet.ts']);
  });
});

describe('the clients in a report', () => {
  const FILES = { 'CLAUDE.md': rules(9), 'AGENTS.md': rules(9) };

  for (const command of ['audit', 'check']) {
    it(`of ${command} are the user's, or else those that the files are written for`, async () => {
      const repo = repository(FILES);
      const shown = async (env = {}) =>
        (await repo.json([command], { env: { CI: '', PATH: '', ...env } })).shownClients;
      expect(await shown()).to.deep.equal(['claude-code', 'codex']);
      writeFiles(repo.home, { '.gemini/settings.json': '{}' });
      expect(await shown()).to.deep.equal(['claude-code', 'codex']);
      writeFiles(repo.home, { '.codeium/windsurf/id': '' });
      expect(await shown()).to.deep.equal(['gemini', 'windsurf']);
      expect(await shown({ CI: 'true' })).to.deep.equal(['claude-code', 'codex']);
    });

    it(`of ${command} leave out neither another client's JSON nor its broken limit`, async () => {
      const repo = repository(FILES);
      const { stdout } = await repo.run([command]);
      expect(stdout).to.include('--all-clients').and.not.include('Cursor');
      expect((await repo.run([command, '--all-clients'])).stdout).to.include('sent twice by Cursor');
      expect((await repo.json([command])).findings[0].clients).to.include('cursor');
      const over = await repo.run([command, '--max-tokens', '200']);
      expect([over.code, over.stdout.includes('Cursor')]).to.deep.equal([1, true]);
    });
  }
});
