import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { auditProject } from '../../src/lib/audit/audit.js';
import { clientsWith } from '../../src/lib/clients/registry.js';
import { repository, rules, slimmed, WHOLE } from './support.js';

const topic = (name) => `.thrift/topics/${name}.md`;
const lineOf = (repo, name, text) =>
  repo
    .read(name)
    .split('\n')
    .findIndex((line) => line.includes(text)) + 1;
const CONFLICT = '<<<<<<< HEAD\nUse tabs.\n=======\nUse spaces.\n>>>>>>> theirs\n';

describe("check's soundness", () => {
  it('passes a fresh slim, and lists the topics that only the index leads to', () => {
    const repo = slimmed();
    expect(repo.check({ strict: true })).to.deep.include({
      passed: true,
      findings: [],
      topics: 4,
      indexOnlyTopics: [topic('harbour'), topic('invoices')],
    });
    repo.write({ '.thrift/cases.yaml': '- prompt: changing how invoices are rounded\n  expect: half to even\n' });
    expect(repo.check().indexOnlyTopics).to.deep.equal([topic('harbour')]);
  });

  it('fails an index line whose file is gone, or would be in another clone', () => {
    const repo = slimmed({ '.gitignore': 'branches.md\n' });
    fs.rmSync(repo.at(topic('invoices')));
    const [ignored, gone] = repo.check().findings;
    expect(ignored).to.include({ kind: 'missing-topic', line: lineOf(repo, 'CLAUDE.md', 'branches.md') });
    expect(ignored.message).to.include('git ignores');
    expect(gone).to.include({ severity: 'error', path: 'CLAUDE.md', line: lineOf(repo, 'CLAUDE.md', 'invoices.md') });
  });

  it('fails an emptied topic, and one that was left out of the commit of its index', () => {
    const repo = slimmed();
    repo.commit();
    repo.git(['rm', '--cached', '--quiet', topic('invoices')]);
    repo.write({ [topic('branches')]: '' });
    const messages = () => repo.check().findings.map(({ message }) => message.replace(/.*which /, ''));
    expect(messages()).to.have.members(['is empty.', 'was not added to git with this file.']);
    repo.edit('CLAUDE.md', 'linter', 'linters');
    expect(messages()).to.deep.equal(['is empty.']);
  });

  it('warns of a comment that is misspelt or shares its line, but not of an example', () => {
    const repo = slimmed();
    const comments = '<!-- thrift:path db/** -->\n<!-- thrift:paths db/** --> Text\n```\n<!-- thrift:any -->\n```\n';
    repo.edit(topic('invoices'), /^/, comments);
    expect(repo.found()).to.deep.equal([1, 2].map((line) => `dead-comment ${topic('invoices')}:${line}`));
  });

  it("takes no link's target, skill's file or generator's source for a folder's instructions", () => {
    const repo = repository({
      'CLAUDE.md': 'Be brief.',
      '.agents/AGENTS.md': rules(9),
      'tools/react/SKILL.md': 'See the guide.',
      'tools/react/guide/AGENTS.md': `${rules(3000)}\nSee src/gone.ts.`,
      '.ruler/AGENTS.md': rules(9),
      '.rulesync/rules/CLAUDE.md': rules(9),
    });
    fs.symlinkSync(path.join('.agents', 'AGENTS.md'), repo.at('AGENTS.md'));
    expect(repo.found({ maxTokens: 500 })).to.deep.equal([]);
    expect(auditProject({ cwd: repo.project, env: repo.env }).findings.map(({ kind }) => kind)).to.not.include(
      'skipped',
    );
  });

  it('tells how to end a repeat that a link or a generator makes', () => {
    const fixIn = (repo) => repo.check().findings.find(({ kind }) => kind === 'repeat').fix;
    const written = `<!-- Source: .ruler/AGENTS.md -->\n\n${rules(9)}`;
    expect(fixIn(repository({ 'CLAUDE.md': written, 'AGENTS.md': written }))).to.include("Ruler's settings");
    expect(fixIn(repository({ 'CLAUDE.md': rules(9), 'AGENTS.md': rules(9), 'rulesync.jsonc': '{}' }))).to.include(
      '.rulesync/',
    );
    const linked = repository({ 'AGENTS.md': rules(9), 'web/a.ts': '' });
    fs.symlinkSync(path.join('..', 'AGENTS.md'), linked.at('web/AGENTS.md'));
    expect(fixIn(linked)).to.include('Delete the link');
  });

  it('fails a topic that no index lists, with the line that would list it', () => {
    const repo = slimmed({ [topic('README')]: 'About this folder.' });
    repo.edit('CLAUDE.md', /- invoices.*\n/, '');
    expect(repo.found()).to.deep.equal([`unlisted-topic ${topic('invoices')}:1`]);
    fs.appendFileSync(repo.at('CLAUDE.md'), `${/"(.*)"/.exec(repo.check().findings[0].fix)[1]}\n`);
    expect(repo.found()).to.deep.equal([]);
  });

  it('fails a glob that matches nothing, but not one of ignored files', () => {
    const repo = slimmed({
      '.gitignore': 'out/\n.env\n',
      '.github/workflows/ci.yml': '',
      'app/(shop)/[id]/page.tsx': '',
    });
    const alive = '*.sql src/ .github/** **/*.{ts,js} out/** .env !db/old/** app/(shop)/** app/(shop)/[id]/page.tsx';
    repo.edit(topic('migrations'), 'db/**', `db/** ${alive}`);
    expect(repo.found()).to.deep.equal([]);
    repo.commit();
    fs.rmSync(repo.at('db'), { recursive: true });
    expect(repo.found()).to.deep.equal([
      `dead-glob ${topic('migrations')}:${lineOf(repo, topic('migrations'), 'thrift:paths')}`,
    ]);
    expect(repo.check().findings[0].message).to.equal('No file matches db/** and *.sql.');
  });

  it("warns of a client's own rule only when none of its globs matches", () => {
    const rule = (globs) => `---\nglobs: ${globs}\n---\nBe brief.`;
    const repo = repository({
      '.cursor/rules/a.mdc': rule('*.ts,*.vue'),
      '.cursor/rules/b.mdc': rule('*.py'),
      'src/a.ts': '',
    });
    expect(repo.found()).to.deep.equal(['dead-rule .cursor/rules/b.mdc:2']);
    expect(repo.check().passed).to.equal(true);
  });

  it('fails a native copy that has drifted', () => {
    const repo = slimmed();
    repo.slim('CLAUDE.md', { native: clientsWith('nativeRules').slice(0, 1) });
    expect(repo.found()).to.deep.equal([]);
    repo.edit(topic('migrations'), 'never', 'seldom');
    expect(repo.found()).to.deep.equal(['drift .claude/rules/thrift-migrations.md:1']);
  });

  it('fails conflict markers, but not a passage that shows them', () => {
    const repo = slimmed({
      'a/CLAUDE.md': `Title\n=======\n\nA conflict looks like this:\n\n\`\`\`\n${CONFLICT}\`\`\`\n<<<<<<< SEARCH\n`,
      'b/CLAUDE.md': `Build with:\n\n\`\`\`\n${CONFLICT}\`\`\`\n`,
      '.thrift/slim.json': CONFLICT,
    });
    repo.edit(topic('invoices'), 'Invoices are', `${CONFLICT}Invoices are`);
    expect(repo.found()).to.deep.equal([
      'conflict .thrift/slim.json:1',
      `conflict ${topic('invoices')}:3`,
      'conflict b/CLAUDE.md:4',
    ]);
  });

  it('fails a file that it cannot read, which would otherwise pass every budget', () => {
    const repo = slimmed({ 'a/AGENTS.md': Buffer.alloc(5 * 1024 * 1024, 'a'), '.thrift/slim.json': '{' });
    expect(repo.found()).to.deep.equal(['unreadable .thrift/slim.json:1', 'unreadable a/AGENTS.md:1']);
    expect(JSON.stringify(repo.check())).to.not.include(repo.root);
  });

  it("warns of audit's findings from every folder, and fails them under --strict", () => {
    const repo = repository({
      'AGENTS.md': `${rules(500)}\nSee [the guide](docs/gone.md).`,
      'CLAUDE.md': '@AGENTS.md',
      'a/AGENTS.md': rules(200, 'marina'),
      'b/CLAUDE.md': rules(3),
      'b/test/fixtures/CLAUDE.md': 'See [it](gone.md).',
    });
    const kinds = repo.check().findings.map(({ kind, path }) => `${kind} ${path}`);
    expect(kinds).to.include.members(['missing-path AGENTS.md', 'cut a/AGENTS.md']);
    expect(kinds.join()).to.not.match(/fixtures|skipped AGENTS/);
    expect([repo.check().passed, repo.check({ strict: true }).passed]).to.deep.equal([true, false]);
    expect(repository({ 'AGENTS.md': rules(3), 'b/AGENTS.md': `Hi.\n${rules(3)}` }).found()).to.include(
      'repeat b/AGENTS.md:2',
    );
  });

  it('does not take the indexes of two slimmed files for a repeat', () => {
    const repo = repository({ 'CLAUDE.md': WHOLE, 'a/CLAUDE.md': WHOLE, 'db/a.sql': '', 'a/db/a.sql': '' });
    for (const name of ['CLAUDE.md', 'a/CLAUDE.md']) repo.slim(name);
    repo.edit('a/CLAUDE.md', /^# Shop\n\n.*/, '# Till');
    expect(repo.found()).to.deep.equal([]);
  });

  it('lets a comment silence one finding', () => {
    const lines = [
      '[a](a.md) <!-- thrift:ignore missing-path made by the build -->',
      '[b](b.md)',
      '<!-- thrift:ignore -->',
      '',
      '[c](c.md)',
      '[d](d.md) <!-- thrift:ignore repeat -->',
    ];
    const repo = repository({ 'AGENTS.md': lines.join('\r\n') });
    expect(repo.found()).to.deep.equal(['missing-path AGENTS.md:2', 'missing-path AGENTS.md:6']);
    expect(repo.check().silenced).to.equal(2);
  });

  it('keeps a comment with its line through a slim', () => {
    const repo = slimmed();
    repo.edit(
      topic('migrations'),
      '<!-- thrift:paths db/** -->',
      '<!-- thrift:ignore dead-glob -->\n<!-- thrift:paths next/** -->',
    );
    expect(repo.check()).to.deep.include({ findings: [], silenced: 1 });
    repo.slim('CLAUDE.md', { plan: undefined });
    expect(repo.check()).to.deep.include({ findings: [], silenced: 1 });
  });
});
