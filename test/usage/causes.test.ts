import path from 'node:path';
import { expect } from 'chai';
import { seededRandom } from '../../benchmark/support/memories.mjs';
import { sum } from '../../src/lib/base/values.js';
import { nameCommand } from '../../src/lib/conversations/commands.js';
import { createSandbox } from '../support/sandbox.js';
import { Conversation, causeOf, SYSTEM_TOKENS, usageIn, words } from './conversation.js';

const [WRITE, READ, OUTPUT] = [2.5e-6, 0.25e-6, 15e-6];
const tokensByCause = (report) => Object.fromEntries(report.causes.map(({ id, tokens }) => [id, tokens]));

function reportOf(talk) {
  const box = createSandbox();
  talk(new Conversation(box)).save();
  return usageIn(box);
}

describe("usage's causes", () => {
  it('charges each text for every request that resent it', () => {
    const report = reportOf((talk) =>
      talk
        .attach({ type: 'instructions', files: [{ path: 'CLAUDE.md', content: words(2000) }] }, words(2000))
        .attach({ type: 'hook_additional_context', hookEvent: 'SessionStart', content: [words(300)] }, words(300))
        .attach({ type: 'mcp_instructions_delta', addedNames: ['db'], addedBlocks: [words(200)] }, words(200))
        .prompt(words(50))
        .call('Read', { file_path: 'src/a.ts' }, words(4000))
        .call('Bash', { command: 'cd app && CI=1 npm test -- x' }, words(1000))
        .reply(),
    );
    expect(tokensByCause(report)).to.deep.equal({
      system: 3 * SYSTEM_TOKENS,
      instructions: 6000,
      skills: 0,
      mcp: 600,
      hooks: 900,
      prompts: 150,
      'tool-results': 9000,
      output: 600,
      other: 0,
    });
    expect(causeOf(report, 'instructions').usd).to.be.closeTo(2000 * (WRITE + 2 * READ), 1e-9);
    expect(causeOf(report, 'output').usd).to.be.closeTo(300 * OUTPUT + 200 * WRITE + 100 * READ, 1e-9);
    expect(causeOf(report, 'tool-results').parts.map(({ name }) => name)).to.deep.equal(['Read', 'Bash']);
    expect(report.files[0]).to.include({ name: path.join(report.project, 'src', 'a.ts'), tokens: 8000 });
    expect(report.commands[0]).to.include({ name: 'npm test', tokens: 1000 });
  });

  it('calls growth that no text accounts for other', () => {
    const report = reportOf((talk) =>
      Object.assign(talk.reply(), { tokens: talk.tokens + 7000 })
        .reply()
        .reply(),
    );
    expect(causeOf(report, 'other').tokens).to.equal(14_000);
  });

  it('stops charging for what a compaction removed', () => {
    const report = reportOf((talk) =>
      talk.call('Read', {}, words(50_000)).reply().compact(words(1000)).reply().reply(),
    );
    expect(tokensByCause(report)).to.include({ 'tool-results': 50_000, system: 4 * SYSTEM_TOKENS, other: 0 });
    expect(report.compactions.count).to.equal(1);
    expect(report.compactions.usd).to.be.closeTo(1000 * WRITE, 1e-9);
    expect(report.compactions.summariesUsd).to.be.closeTo(60_100 * READ + 1000 * OUTPUT, 1e-9);
  });

  it('tells a rewrite after a pause from one after a change of model', () => {
    const { cacheRewrites } = reportOf((talk) =>
      talk.reply().pause(2).reply().pause(20).reply().switchTo('gpt-5.5').reply(),
    );
    expect(Object.values(cacheRewrites).map(({ count }) => count)).to.deep.equal([1, 1, 0]);
    expect(cacheRewrites.afterPause.usd).to.be.closeTo(10_100 * (WRITE - READ), 1e-9);
  });

  it('shows a model without a price as unknown, alone or among others', () => {
    const alone = reportOf((talk) => talk.switchTo('house-model').reply());
    expect([alone.totalUsd, alone.monthlyUsd, alone.causes[0].usd, alone.days[0].usd]).to.deep.equal(
      Array(4).fill(null),
    );
    const mixed = reportOf((talk) => talk.reply().switchTo('house-model').reply());
    expect(mixed.totalUsd).to.be.closeTo(SYSTEM_TOKENS * WRITE + 100 * OUTPUT, 1e-9);
    expect(mixed.unpricedModels).to.deep.equal(['house-model']);
    expect(mixed.models[1]).to.include({ model: 'house-model', tokens: 10_200, usd: null });
  });

  it('adds up to the total and is never negative, whatever the counts do', () => {
    const random = seededRandom(16);
    const upTo = (most) => Math.floor(random() * most);
    const steps = [
      (talk) => talk.prompt(words(upTo(300))),
      (talk) => talk.attach({ type: 'skill_listing', content: `- a:${words(upTo(300))}` }, ''),
      (talk) => talk.call('Read', { file_path: `f${upTo(30)}` }, words(upTo(2000))),
      (talk) => talk.reply(upTo(3000)),
      (talk) => talk.pause(upTo(900)),
      (talk) => talk.compact(words(upTo(500))),
      (talk) => talk.switchTo(['claude-opus-5-6', 'claude-haiku-5-5', 'house-model'][upTo(3)]),
      (talk) => Object.assign(talk, { tokens: upTo(2) * upTo(300_000), cached: 0 }),
    ];
    for (let round = 0; round < 30; round++) {
      const report = reportOf((talk) =>
        Array.from({ length: 60 }).reduce((it) => steps[upTo(steps.length)](it), talk.reply()),
      );
      for (const parts of [report.causes, report.days, report.models, report.sessions]) {
        expect(sum<{ usd }>(parts, ({ usd }) => usd)).to.be.closeTo(report.totalUsd, 1e-9);
        expect(sum<{ tokens }>(parts, ({ tokens }) => tokens)).to.equal(report.totalTokens);
      }
      expect(report.causes.filter(({ tokens, usd }) => !(tokens >= 0 && usd > -1e-12))).to.deep.equal([]);
    }
  });

  it('names a command by its program, without its arguments', () => {
    const names = {
      'TOKEN=secret curl -H "Authorization: secret" host': 'curl',
      'cd "my app" && pnpm run build:web --force': 'pnpm run build:web',
      './node_modules/.bin/jest secret': 'jest',
      'echo secret': 'echo',
      'PASS=$(echo secret | base64) ./deploy.sh': 'deploy.sh',
      '(cd web && npm test)': 'npm test',
      'source .venv/bin/activate && sudo -u secret pytest': 'pytest',
      'for name in secret; do "/opt/my tools/run" $name; done': 'run',
      "bash -lc 'cd web && cargo build'": 'cargo build',
      'git -C secret status': 'git status',
      "zsh -lc 'source ~/.zshrc && rg foo'": 'rg',
      'echo "== a =="; git diff': 'git diff',
      'git add . && git commit -m secret': 'git commit',
      "sed -i 's/secret/b/' a.ts": 'sed',
      'make | tail -n 20': 'make',
      '"$(secret)"': 'other',
    };
    expect(Object.keys(names).map(nameCommand)).to.deep.equal(Object.values(names).map((program) => ({ program })));
  });

  it('takes a command that only prints files for a read of them', () => {
    const command = "cd src && sed -n '1,400p' a.ts; nl -ba b.ts | sed -n '2,9p'";
    const report = reportOf((talk) => talk.call('Bash', { command }, words(1000)).reply());
    expect(report.commands).to.deep.equal([]);
    expect(report.files.map(({ name, tokens }) => [path.relative(report.project, name), tokens])).to.deep.equal(
      ['a.ts', 'b.ts'].map((name) => [path.join('src', name), 500]),
    );
  });

  it('takes a long call whose count was never completed for output, and says that the bill is low', () => {
    const report = reportOf((talk) => {
      talk.reply(2, [{ type: 'tool_use', id: 'w', name: 'Write', input: { content: words(10_000) } }]);
      return Object.assign(talk, { tokens: talk.tokens + 10_000 }).reply();
    });
    expect(tokensByCause(report)).to.include({ other: 0, output: 10_104 });
    expect(report.notes.join()).to.include('The total is low by at least $0.15');
  });
});
