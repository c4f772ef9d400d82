import { expect } from 'chai';
import fc from 'fast-check';
import ignore from 'ignore';
import { decide, holdingAfter } from '../../src/lib/session/delivery/decide.js';
import { freshHolding } from '../../src/lib/session/delivery/topic.js';

const topic = (name, text, words = {}) => ({ path: `.thrift/topics/${name}.md`, folder: '', text, ...words });
const TOPICS = [
  topic('migrations', '1. Write the migration.\n2. Run the generator.\n3. Commit both.', {
    when: 'changing the database schema',
    cues: 'column, backfill',
    paths: ['db/migrate/**'],
    before: ['pnpm db:push'],
  }),
  topic('tests', 'Run `go test ./...` with the race detector.', { when: 'writing or fixing tests' }),
  topic('releases', 'Tag the release, then publish the changelog.', { before: ['git push --force'] }),
];
const ROOMY = freshHolding(5000);
const prompt = (text) => ({ kind: 'prompt', prompt: text });
const arriving = (decisions) =>
  decisions.filter(({ arrives }) => arrives !== 'no').map((one) => `${one.arrives} ${one.topic.path.slice(15, -3)}`);

describe('which topics arrive', () => {
  it('finds a topic by its cues, sends all of it, and says by which words', () => {
    const [best] = decide(TOPICS, ROOMY, prompt('add a nickname column to users'));
    expect(best).to.include({ topic: TOPICS[0], arrives: 'whole', reason: 'matched', denies: false });
    expect(best.match.words).to.include('column');
    expect(best.text).to.include(TOPICS[0].text).and.include('whole');
  });

  it('takes a short prompt as a task, and small talk and other subjects as none', () => {
    expect(arriving(decide(TOPICS, ROOMY, prompt('Go tests fail')))).to.eql(['whole tests']);
    for (const text of ['thanks, go ahead', 'name my puppy', 'what is 2 of 3?'])
      expect(arriving(decide(TOPICS, ROOMY, prompt(text))), text).to.eql([]);
  });

  it('is silent on prompts that steer, though a cue or an implied word matches, and not on a new subject', () => {
    const settings = topic('settings', 'Read them through `config.load`.', {
      cues: 'option, environment variable, flag',
    });
    const topics = [...TOPICS, settings];
    const brought = (text, isFollowUp) => arriving(decide(topics, ROOMY, { ...prompt(text), isFollowUp }));
    for (const text of ['carry on with step 2', 'use the second option', 'rename that variable to something clearer'])
      for (const isFollowUp of [false, true]) expect(brought(text, isFollowUp), text).to.eql([]);
    expect(brought('add a column', false)).to.eql(['whole migrations']);
    expect(brought('add a column', true)).to.eql([]);
    expect(brought('now write a migration to backfill the column', true)).to.eql(['whole migrations']);
  });

  it('takes a cue of several words as a phrase', () => {
    const topics = [...TOPICS, topic('snapshots', 'They are kept apart.', { cues: 'shadow branch' })];
    expect(arriving(decide(topics, ROOMY, prompt('prune the shadow branches')))).to.eql(['whole snapshots']);
    expect(arriving(decide(topics, ROOMY, prompt('give the card a drop shadow')))).to.eql([]);
  });

  it('names a topic that does not fit, once, and never cuts it', () => {
    const asked = prompt('backfill the column');
    const first = decide(TOPICS, ROOMY, asked, { budgetTokens: 20 });
    expect(first[0]).to.include({ arrives: 'pointer', reason: 'too-large' });
    const second = decide(TOPICS, holdingAfter(ROOMY, first), asked, { budgetTokens: 20 });
    expect(second[0]).to.include({ arrives: 'no', reason: 'already-named' });
  });

  it('denies once, also where only a pointer fits, and not for a topic that is held', () => {
    const command = { kind: 'command', command: 'pnpm db:push' };
    for (const limits of [{}, { budgetTokens: 20 }]) {
      const first = decide(TOPICS, ROOMY, command, limits);
      expect(first.map(({ denies }) => denies)).to.eql([true, false, false]);
      expect(arriving(decide(TOPICS, holdingAfter(ROOMY, first), command))).to.eql([]);
    }
    const holding = holdingAfter(ROOMY, decide(TOPICS, ROOMY, { kind: 'files', files: ['db/migrate/1.sql'] }));
    expect(decide(TOPICS, holding, command)[0]).to.include({ denies: false, reason: 'already-held' });
  });

  it('sends or names every topic that comes up, and never spends more than slim spared', () => {
    const subjects = ['kafka', 'webpack', 'terraform', 'graphql', 'redis', 'docker'];
    const sizes = fc.array(fc.integer({ min: 1, max: 120 }), { minLength: 6, maxLength: 6 });
    const property = fc.property(sizes, fc.integer({ min: 200, max: 2000 }), (lines, sparedTokens) => {
      const topics = subjects.map((name, at) => topic(name, `- Mind the ${name} rule.\n`.repeat(lines[at])));
      let holding = freshHolding(sparedTokens);
      for (const [at, name] of subjects.entries()) {
        holding = holdingAfter(holding, decide(topics, holding, prompt(`fix ${name}`)));
        expect([...holding.whole, ...holding.named]).to.include(topics[at].path);
      }
      expect(holding.spentTokens).to.be.at.most(sparedTokens);
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });

  const byFile = (paths, file, folder = '') =>
    decide([topic('a', 'Rule.', { paths, folder })], ROOMY, { kind: 'files', files: [file] })[0].arrives === 'whole';

  it('matches globs from the folder that holds the topic', () => {
    for (const glob of ['db/**', './db/', 'db', '*.sql', '**/*.{sql,rb}', 'db/*', '/db/.old/*.sql'])
      expect(byFile([glob], 'db/.old/1.sql'), glob).to.equal(true);
    for (const globs of [['d'], ['db/*.sql'], ['old/**'], ['db/**', '!**/*.sql'], ['db/[']])
      expect(byFile(globs, 'db/.old/1.sql'), globs[0]).to.equal(false);
    expect(byFile(['app/[id]/page.tsx'], 'app/[id]/page.tsx')).to.equal(true);
    expect(byFile(['app/[id]/**'], 'app/[id]/edit/page.tsx')).to.equal(true);
    expect(byFile(['app/[id]/**'], 'app/d/page.tsx')).to.equal(false);
    expect(byFile(['app/[[...rest]]/**'], 'app/[[...rest]]/page.tsx')).to.equal(true);
    expect(byFile(['src/*.[ch]'], 'src/main.c')).to.equal(true);
    expect(byFile(['app/(shop)/**'], 'app/(shop)/cart.tsx')).to.equal(true);
    expect(byFile(['src/**'], 'web/src/a.ts', 'web')).to.equal(true);
    expect(byFile(['src/**'], 'src/a.ts', 'web')).to.equal(false);
    expect(byFile(['*.ts'], '../other/a.ts')).to.equal(false);
    const above = topic('a', 'Rule.', { paths: ['vendor/lib/src/**'], folder: '../..', rootWithin: 'vendor/lib' });
    expect(decide([above], ROOMY, { kind: 'files', files: ['src/a.ts'] })[0].arrives).to.equal('whole');
  });

  it('reads a glob as .gitignore does', () => {
    const globOf = fc.array(fc.constantFrom('a', 'db', '*', '**', 'test_*.py', '*.py', 'Dockerfile', '[!a]b', 'd?'), {
      minLength: 1,
      maxLength: 3,
    });
    const fileOf = fc.array(fc.constantFrom('a', 'db', '.ab', 'test_x.py', 'Dockerfile'), {
      minLength: 1,
      maxLength: 4,
    });
    const property = fc.property(fc.constantFrom('', '/'), globOf, fileOf, (start, parts, steps) => {
      const [glob, file] = [start + parts.join('/'), steps.join('/')];
      // Here `db/**` stands for a file named db too.
      const isIgnored = [glob, glob.replace(/(\/\*\*)+$/, '').replace(/^(?=[^/]+$)/, '/')].some(
        (one) => one && ignore().add(one).ignores(file),
      );
      if (ignore().add(glob).ignores(file)) expect(byFile([glob], file)).to.equal(true);
      else if (!isIgnored) expect(byFile([glob], file)).to.equal(false);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
    expect(byFile(['build/'], 'web/build/a.js')).to.equal(true);
    expect(byFile(['build/'], 'script/build')).to.equal(false);
    expect(byFile(['{Dockerfile,Makefile}'], 'web/Makefile')).to.equal(true);
    expect(byFile(['cafe\u0301/**'], 'caf\u00e9/menu.md')).to.equal(true);
  });

  const denies = (before, command) =>
    decide([topic('a', 'Rule.', { before: [before] })], ROOMY, { kind: 'command', command })[0].denies;

  it('finds the command wherever the line runs it', () => {
    const lines = [
      'cd app && git push --force',
      'echo y | git push origin main --force 2>&1 | tail',
      'A=1 B="two words" git push --force',
      '# first\ngit status\ngit push \\\n  --force',
      'git -C "my app" push --force',
      'sudo -E env A=1 /usr/bin/git push --force',
      "bash -lc 'cd x; git push --force'",
      'if true; then (git push --force); fi',
      'echo a#b; out=$(git push --force)',
      'out="$(git push --force)"',
      'sudo -u deploy git --no-pager push --force',
      "cat <<'EOF' > note\nit's here\nEOF\ngit push --force",
    ];
    for (const line of lines) expect(denies('git push --force', line), line).to.equal(true);
    expect(denies('pnpm db:push', 'pnpm --filter api run db:push')).to.equal(true);
    expect(denies('prisma migrate', 'npx prisma migrate dev')).to.equal(true);
    expect(denies('./scripts/deploy.sh', 'bash scripts/deploy.sh prod')).to.equal(true);
    expect(denies('rm -rf', 'rm -fr build')).to.equal(true);
    for (const [before, line] of [
      ['make deploy*', 'make deploy-eu'],
      ['make deploy', 'make ENV=prod lint deploy'],
      ['rm -rf', 'rm -r -f build'],
      ['prisma migrate', 'pnpm prisma migrate dev'],
      ['prisma migrate', 'npx -y prisma@latest migrate dev'],
      ['pytest', 'uv run --with httpx pytest'],
      ['pytest', 'python3.12 -m pytest'],
      ['./scripts/deploy.sh', 'source scripts/deploy.sh'],
    ])
      expect(denies(before, line), line).to.equal(true);
  });

  it('finds it behind a runner that it has never heard of', () => {
    const runners = [
      'rtk',
      'command',
      'eval',
      'direnv exec .',
      'nix develop -c',
      'dotenv -e .env --',
      'docker compose exec api',
      'docker compose run --rm test',
      'kubectl exec -it web --',
      'in-house --env prod run',
      'find . -name x -exec',
      'git submodule foreach',
      'sudo -u git flock /tmp/lock mise x --',
    ];
    const quoting = ['eval', 'ssh deploy@host', 'nix-shell --run', 'docker exec api sh -c', 'su app -c'];
    for (const command of ['prisma migrate', 'pytest']) {
      for (const runner of runners) expect(denies(command, `${runner} ${command} dev`), runner).to.equal(true);
      for (const runner of quoting) expect(denies(command, `${runner} "cd a; ${command}"`), runner).to.equal(true);
    }
  });

  it('lets pass a call for help, and a program that is only named', () => {
    for (const line of [
      'git push --help',
      'git push -h',
      'git help push',
      'rtk git push --help',
      'man git push',
      'bash -c "git push --help"',
      'rtk grep git push',
    ])
      expect(denies('git push', line), line).to.equal(false);
    for (const line of [
      'pip install pytest',
      'command -v pytest',
      'uv add --dev pytest',
      'ruff check pytest',
      'shellcheck bin/pytest',
      'docker exec api which pytest',
      'grep -c pytest log',
    ])
      expect(denies('pytest', line), line).to.equal(false);
    expect(denies('psql', 'psql -h db')).to.equal(true);
    expect(denies('git push', 'git push --help; git push')).to.equal(true);
  });

  it('lets pass a line that only mentions it', () => {
    const lines = [
      'git push',
      'git push --force-with-lease',
      'git stash push --force',
      'git --no-pager stash push --force',
      "cat <<'END-DOC'\ngit push --force\nEND-DOC",
      'echo "x; git push --force"',
      'git commit -m "a\ngit push --force"',
      'ls # git push --force',
      'cat <<EOF\ngit push --force\nEOF',
      'grep git push --force',
      'echo ${',
    ];
    for (const line of lines) expect(denies('git push --force', line), line).to.equal(false);
  });
});
