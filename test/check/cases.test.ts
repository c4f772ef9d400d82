import fs from 'node:fs';
import { expect } from 'chai';
import { stringify } from 'yaml';
import { sessionIn } from '../hooks/session.js';
import { PLAN, repository, rules, slimmed, WHOLE } from './support.js';

const CASES = '.thrift/cases.yaml';
const MIGRATIONS = 'Migrations are generated with';
const INVOICES = 'Invoices are rounded';
const withCases = (cases, files = {}) => slimmed({ [CASES]: stringify(cases), ...files });
const failuresOf = (repo) => repo.check().findings.filter(({ kind }) => kind === 'case');

describe("check's cases", () => {
  it('pass for text in the core, and for topics that a prompt, a file or a command brings', () => {
    const report = withCases([
      { prompt: 'add a column to orders', expect: [MIGRATIONS, 'Run the linter'], absent: INVOICES },
      { edit: 'db/new/001.sql', expect: 'with make migration, and never WRITTEN by hand' },
      { run: 'cd src && git push --force origin', expect: 'Never rewrite a shared branch' },
      { run: 'git status', absent: 'Never rewrite a shared branch' },
    ]).check();
    expect(report.findings).to.deep.equal([]);
    expect(report.cases.map(({ passed, line }) => [passed, line > 0])).to.deep.equal(Array(4).fill([true, true]));
  });

  for (const [occasion, why] of [
    [{ prompt: 'customers are charged a cent too much' }, /does not arrive/],
    [{ edit: 'src/app.ts' }, /it has no thrift:paths/],
    [{ run: 'make bill --all' }, /it has no thrift:before/],
  ] as const) {
    it(`say where the text is, and propose a comment that brings it for ${Object.keys(occasion)}`, () => {
      const repo = withCases([{ ...occasion, expect: INVOICES }]);
      const [{ path, line, message, fix }] = failuresOf(repo);
      expect([path, line]).to.deep.equal([CASES, 1]);
      expect(message).to.include('.thrift/topics/invoices.md:3').and.match(why);
      const [, comment, topic] = /^Add (<!--.*-->) to (.*)\.$/.exec(fix);
      fs.appendFileSync(repo.at(topic), `${comment}\n`);
      expect(repo.found()).to.deep.equal([]);
    });
  }

  it('get the topics that the real hooks send', async () => {
    const steps = [
      ...['add a column to orders', 'round the invoices', 'assigning berths', 'thanks'].map((prompt) => ({ prompt })),
      ...['db/schema.sql', 'src/app.ts'].map((edit) => ({ edit })),
      ...['A=1 git push --force', 'git push'].map((run) => ({ run })),
    ] as { prompt?: string; edit?: string; run?: string }[];
    const repo = withCases(steps.map((step) => ({ ...step, expect: 'Run the linter' })));
    const sent = [];
    for (const { prompt, edit, run } of steps) {
      const session = sessionIn(repo);
      await session.start();
      const text = prompt
        ? await session.prompt(prompt)
        : edit
          ? (await session.tool('PostToolUse', 'Edit', { file_path: repo.at(edit) })).stdout
          : (await session.tool('PreToolUse', 'Bash', { command: run })).stdout;
      sent.push(text.match(/\.thrift\/topics\/\w+\.md(?=, whole)/g) ?? []);
    }
    expect(sent.flat()).to.have.length.of.at.least(3);
    expect(repo.check().cases.map(({ topics }) => topics)).to.deep.equal(sent);
  });

  it('count what arrives with the result of a command', () => {
    const repo = slimmed({ '.thrift/cases.yaml': '- run: cat db/schema.sql\n  expect: Migrations are generated\n' });
    expect(repo.found()).to.deep.equal([]);
  });

  it('fail for a prompt whose topic is left to a native copy', async () => {
    const repo = slimmed({ '.thrift/cases.yaml': '- prompt: add a column\n  expect: Migrations are generated\n' });
    expect(repo.found()).to.deep.equal([]);
    await repo.json(['slim', '--native', 'claude-code', '--apply']);
    const [{ message, fix }] = repo.check().findings;
    expect(message).to.include('but not sent: the client has a copy');
    expect(fix).to.include('"edit" case');
  });

  it('do not take a pointer for the text', () => {
    const [{ message }] = failuresOf(
      withCases([{ prompt: 'assigning berths in the harbour', expect: 'keeps berth 3 ' }]),
    );
    expect(message).to.match(/but not sent: its [\d,]+ tokens are/);
  });

  it('show the new wording of a rule that was changed', () => {
    const [{ message }] = failuresOf(withCases([{ edit: 'db/a.sql', expect: 'Migrations are created with' }]));
    expect(message).to.include('in no instruction file or topic. The closest is .thrift/topics/migrations.md:3');
  });

  it('say what brought text that should be absent', () => {
    const [pushed, loaded] = failuresOf(withCases([{ edit: 'db/a.sql', absent: [MIGRATIONS, 'Run the linter'] }]));
    expect(pushed.message).to.include('arrives for its path db/**');
    expect(loaded.message).to.include('CLAUDE.md:3, which Claude Code loads at every start');
  });

  it("give a package's topics only to tasks in that package", () => {
    const repo = repository({ 'CLAUDE.md': 'Be brief.', 'apps/web/CLAUDE.md': WHOLE, 'apps/web/db/a.sql': '' });
    repo.slim('apps/web/CLAUDE.md');
    const prompt = 'add a column to orders';
    repo.write({
      [CASES]: stringify([
        { prompt, expect: MIGRATIONS },
        { prompt, in: './apps/web/', expect: [MIGRATIONS, 'Be brief'] },
        { edit: 'apps/web/db/a.sql', expect: [MIGRATIONS, 'Run the linter'] },
        { run: 'cd apps/web && git push --force', expect: 'Never rewrite' },
        { edit: 'db/a.sql', in: 'apps/web', expect: MIGRATIONS },
        { edit: 'apps/web/db/a.sql', in: 'apps/web', expect: MIGRATIONS },
      ]),
      'apps/web/.thrift/cases.yaml': stringify([{ prompt, expect: MIGRATIONS }]),
    });
    expect(repo.check().cases.map(({ passed }) => passed)).to.deep.equal([false, ...Array(6).fill(true)]);
    expect(failuresOf(repo)[0].message).to.include('serves only apps/web');
  });

  it("count a client's own scoped rules, and not what it strips or never loads", () => {
    const repo = repository({
      'CLAUDE.md': 'Be brief.\n\n<!-- Deploy on Fridays. -->\n',
      'AGENTS.md': 'Tabs only.',
      '.claude/rules/api.md': '---\npaths: ["api/**"]\n---\nVersion each route.',
      'api/a.ts': '',
      [CASES]: stringify([
        { edit: 'api/a.ts', expect: 'Version each route' },
        { prompt: 'format it', expect: 'Tabs only' },
        { edit: 'web/a.ts', expect: 'Version each route' },
        { prompt: 'ship it', client: 'claude-code', expect: ['Deploy on Fridays', 'Tabs only'] },
      ]),
    });
    expect(
      repo
        .check()
        .cases.slice(0, 2)
        .map(({ client, passed }) => passed && client),
    ).to.deep.equal(['claude-code', 'codex']);
    const messages = failuresOf(repo).map(({ message }) => message.replace(/.*?, /, ''));
    expect(messages).to.deep.equal([
      'which is loaded only for api/**.',
      'in a comment or front matter that Claude Code strips.',
      'which Claude Code does not load from the root.',
    ]);
  });

  it('fail for text past the point at which a client stops', () => {
    const cases = stringify([{ prompt: 'tag it', client: 'codex', expect: 'Sign each tag' }]);
    const [{ message }] = failuresOf(repository({ 'AGENTS.md': `${rules(700)}\nSign each tag.`, [CASES]: cases }));
    expect(message).to.include('AGENTS.md:701, past the 32,768 bytes at which Codex stops');
  });

  it('are read however the file was saved', () => {
    const text = `\ufeff# Ours\r\n- edit: db\\a.sql\r\n  expect: ${MIGRATIONS}\r\n`;
    for (const content of [text, Buffer.from(text, 'utf16le')])
      expect(slimmed({ [CASES]: content }).check().cases).to.have.nested.property('0.passed', true);
    expect(slimmed({ [CASES]: '# None yet\n' }).check()).to.deep.include({ passed: true, cases: [] });
  });

  it('name the line of each fault in the file', () => {
    const repo = repository();
    const good = '- prompt: a\n  expect: b\n';
    for (const [text, fault] of [
      ['prompt: a\n', /:1: expected a list/],
      [`${good}- prompt: a\n  expects: b\n`, /:4: "expects" is no field/],
      [`${good}- prompt: a\n  run: b\n  expect: c\n`, /:4: a case has only one/],
      [`${good}- expect: b\n`, /:3: a case needs one of/],
      [`${good}- prompt: a\n  expect: []\n`, /:3: .*checks nothing/],
      [`${good}- prompt: a\n  expect:\n`, /:4: "expect" is empty/],
      [`${good}- prompt: a\n  expect: "**"\n`, /:3: .*only markup/],
      [`${good}- prompt: a\n  expect:\n    - Note: b\n`, /:5: "expect" must be text/],
      [`${good}- prompt: fix: it\n`, /:3: this is not valid YAML/],
      [`${good}  in: nowhere\n`, /:3: the repository has no folder nowhere/],
      [`${good}  client: vim\n`, /:3: the clients are/],
      ['- edit: ../a\n  expect: b\n', /:1: .* outside the repository/],
      [`${good}<<<<<<< HEAD\n`, /:3: a merge left conflict markers/],
    ] as const) {
      repo.write({ [CASES]: text });
      expect(() => repo.check(), text).to.throw(fault);
    }
  });
});

describe("a plan's examples", () => {
  const APPLY = ['slim', '--plan', '-', '--apply'];
  const start = (files = {}) => repository({ 'CLAUDE.md': WHOLE, 'db/a.sql': '', ...files });

  it('become the first cases if they pass, and go with --undo', async () => {
    const repo = start();
    expect((await repo.json(APPLY, { input: PLAN })).cases).to.deep.equal({
      file: CASES,
      examples: 2,
      passed: 1,
      isWritten: true,
    });
    expect(repo.read(CASES)).to.include('add a column').and.include(MIGRATIONS).and.not.include('fence');
    expect(repo.check()).to.include({ passed: true }).and.have.nested.property('cases.length', 1);
    await repo.json(['slim', '--undo']);
    expect(fs.existsSync(repo.at('.thrift'))).to.equal(false);
  });

  it("never replace the team's cases, and stay once the team has added to them", async () => {
    const own = '- prompt: anything\n  expect: Run the linter\n';
    const first = start({ [CASES]: own });
    await first.json(APPLY, { input: PLAN });
    await first.json(['slim', '--undo']);
    expect(first.read(CASES)).to.equal(own);

    const second = start();
    await second.json(APPLY, { input: PLAN });
    fs.appendFileSync(second.at(CASES), own);
    await second.json(['slim', '--undo']);
    expect(second.check()).to.include({ passed: true }).and.have.nested.property('cases.length', 2);
  });
});
