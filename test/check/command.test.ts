import fs from 'node:fs';
import { expect } from 'chai';
import { repository, slimmed } from './support.js';

const FAILING = { '.thrift/cases.yaml': '- edit: src/app.ts\n  expect: Invoices are rounded\n' };

describe('thrift check', () => {
  it('exits with 0 in a repository without set-up, and writes nothing', async () => {
    const repo = repository({ 'AGENTS.md': 'Be brief.' });
    const everything = () => fs.readdirSync(repo.root, { recursive: true }).sort();
    const before = everything();
    expect(await repo.run(['check'])).to.include({
      code: 0,
      stdout: 'Passed. Checked 1 folder and 0 topics; no cases.\n',
      stderr: '',
    });
    expect(everything()).to.deep.equal(before);
  });

  it('exits with 1 on a finding, which has a file, a line and the fix', async () => {
    const { code, stdout } = await slimmed(FAILING).run(['check']);
    expect(code).to.equal(1);
    expect(stdout).to.match(
      /^\.thrift\/cases\.yaml:1: error \(case\)\n {2}.*\n {2}Fix: Add <!-- thrift:paths src\/\*\* -->/,
    );
    expect(stdout).to.include('Failed: 1 error. Checked 1 folder and 4 topics; 0 of 1 case passed.');
  });

  it('exits with 2 on misuse and on a bad cases file', async () => {
    const repo = repository();
    for (const args of [
      '--max-tokens lots',
      '--max-growth 5',
      '--base nowhere',
      '--path missing',
      '--plan a.json',
      '--history --plan a.json',
    ])
      expect((await repo.run(['check', ...args.split(' ')])).code, args).to.equal(2);
    repo.write({ '.thrift/cases.yaml': '\n- prompt: a\n' });
    const { code, stdout, stderr } = await repo.run(['check', '--json']);
    expect([code, JSON.parse(stdout).error.code]).to.deep.equal([2, 'bad_cases']);
    expect(stderr).to.include('.thrift/cases.yaml:2: ');
  });

  it('annotates in GitHub Actions, and keeps JSON and Markdown clean', async () => {
    const repo = repository({ 'a,b 100%/AGENTS.md': '\n[it](gone.md)' });
    const env = { GITHUB_ACTIONS: 'true' };
    const annotation =
      /^::warning file=a%2Cb 100%25\/AGENTS\.md,line=2,title=thrift check \(missing-path\)::Refers .*%0AFix: .*$/m;
    expect((await repo.run(['check'], { env })).stdout).to.match(annotation);
    expect((await repo.run(['check', '--no-annotations'], { env })).stdout).to.not.include('::');
    for (const format of ['--json', '--markdown']) {
      const { stdout, stderr } = await repo.run(['check', format], { env });
      expect(stdout).to.not.include('::');
      expect(stderr).to.match(annotation);
    }
  });

  it("keeps a user's text as text in a pull-request comment", async () => {
    const repo = slimmed({ '.thrift/cases.yaml': '- run: ls\n  expect: "ask @team <b>now</b>\\n::error::x"\n' });
    repo.commit();
    repo.write({ 'a|b/AGENTS.md': 'Be brief.' });
    const { stdout } = await repo.run(['check', '--markdown', '--base', 'HEAD']);
    expect(stdout).to.include('`@team`').and.include('\\<b\\>').and.include('| `a\\|b/AGENTS.md` | +3 |');
    expect(stdout).to.not.match(/^::/m);
  });
});
