import fs from 'node:fs';
import { expect } from 'chai';
import { replayNotes } from '../../src/cli/check/history.js';
import { slugOf } from '../../src/lib/clients/claude-code/paths.js';
import { writeFiles } from '../support/sandbox.js';
import { PLAN, repository, slimmed, WHOLE } from './support.js';

const topic = (name) => `.thrift/topics/${name}.md`;
const prompt = (content) => ({ type: 'user', message: { content } });
const reply = (id, name = undefined, input = {}) => ({
  type: 'assistant',
  message: { id, usage: { input_tokens: 9 }, content: name ? [{ type: 'tool_use', id, name, input }] : [] },
});
const COMPACTION = { type: 'system', subtype: 'compact_boundary' };

function record({ home, project }, sessions) {
  for (const [name, records] of Object.entries<object[]>(sessions)) {
    const lines = records.map((one) => JSON.stringify({ cwd: project, ...one }));
    writeFiles(home, { [`.claude/projects/${slugOf(project)}/${name}.jsonl`]: `${lines.join('\n')}\n{"torn` });
  }
}

const pastWork = (repo) => ({
  a: [prompt('add a column to the orders table'), reply('1', 'Edit', { file_path: repo.at('db/a.sql') }), reply('2')],
  b: [
    ...[prompt('thanks'), reply('3', 'Read', { file_path: repo.at('db/a.sql') }), reply('4'), COMPACTION],
    ...[reply('5', 'Write', { file_path: repo.at('db/b.sql') }), reply('6', 'Bash', { command: 'git push --force' })],
  ],
  c: [prompt('hello'), reply('7', 'Read', { file_path: repo.at(topic('invoices')) }), reply('8')],
});

describe('check --history', () => {
  it('tells how often each topic would arrive, and which never would', () => {
    const repo = slimmed();
    record(repo, pastWork(repo));
    const { history } = repo.check({ history: {} });
    expect(history).to.deep.include({ clients: ['claude-code'], contexts: 4, prompts: 3, toolCalls: 5, requests: 8 });
    expect(history).to.deep.include({ never: [topic('harbour')], belongInCore: [] });
    const ways = history.topics.map(({ by }) =>
      Object.entries(by)
        .filter(([, count]) => count)
        .join(' '),
    );
    expect(ways).to.deep.equal(['prompt,1 file,2', 'command,1', 'opened,1', '']);
  });

  it("advises the core by what agents did, and never by prompts' matches alone", () => {
    const repo = slimmed();
    const adviceAfter = (work) => {
      record(repo, Object.fromEntries(['a', 'b', 'c'].map((id) => [id, work(id)])));
      const { topics, belongInCore } = repo.check({ history: {} }).history;
      expect(topics[0]).to.include({ path: topic('migrations'), contexts: 3 });
      return belongInCore;
    };
    expect(adviceAfter((id) => [prompt('add a column to the orders table'), reply(id)])).to.eql([]);
    const editing = (id) => [prompt('hello'), reply(id, 'Edit', { file_path: repo.at('db/a.sql') })];
    expect(adviceAfter(editing)).to.eql([topic('migrations')]);
  });

  it("keeps a package's topics in reach once a file of it was read", () => {
    const repo = repository({ 'web/CLAUDE.md': WHOLE });
    repo.slim('web/CLAUDE.md');
    const read = reply('1', 'Read', { file_path: repo.at('web/main.go') });
    record(repo, { a: [read, prompt('add a column to the orders table'), reply('2')] });
    expect(repo.check({ history: {} }).history.never).to.not.include(`web/${topic('migrations')}`);
  });

  it('saves in each request what slim reports for the start, less what has arrived', () => {
    const repo = repository({ 'CLAUDE.md': WHOLE });
    const { netSavedTokens, fileTokens } = repo.slim('CLAUDE.md');
    record(repo, { a: [prompt('hello'), reply('1'), reply('2')] });
    const idle = repo.check({ history: {} }).history;
    expect(idle.savedTokens).to.be.closeTo(2 * netSavedTokens, 20);
    expect(idle.unslimmedTokens).to.be.closeTo(2 * fileTokens, 20);

    record(repo, { a: [prompt('hello'), reply('1'), prompt('assigning berths in the harbour'), reply('2')] });
    const { savedTokens, topics } = repo.check({ history: {} }).history;
    expect(topics[0].by.pointer).to.equal(1);
    expect(idle.savedTokens - savedTokens).to.be.within(topics[0].tokens, topics[0].tokens + 40);
  });

  it("gives the saving in money, and as a share of these sessions' bill", () => {
    const repo = slimmed();
    const usage = { cache_creation_input_tokens: 100_000 };
    const billed = {
      type: 'assistant',
      timestamp: new Date(),
      message: { id: '1', model: 'claude-sonnet-5-6', usage },
    };
    record(repo, { a: [prompt('hello'), billed] });
    const { history } = repo.check({ history: {} });
    expect(history.saving.share)
      .to.be.closeTo((history.savedTokens * 1.53) / 100_000, 1e-9)
      .and.above(0);
    expect(replayNotes(history)[1]).to.match(/^That would have saved about \$0\.\d+ net, [\d.]+% of the bill: /);
  });

  it('never says of a topic that a hook pushed that it would not have arrived', () => {
    const repo = slimmed();
    const content = [`[${topic('harbour')}, whole: do not open it]\nBerths are numbered.`];
    const pushed = {
      type: 'attachment',
      attachment: { type: 'hook_additional_context', hookEvent: 'PostToolUse', content },
    };
    record(repo, { a: [prompt('hello'), reply('1'), pushed, reply('2')] });
    expect(repo.check({ history: {} }).history.never)
      .to.include(topic('invoices'))
      .and.not.include(topic('harbour'));
  });

  it('counts the work that a fork repeats once', () => {
    const repo = slimmed();
    const { a } = pastWork(repo);
    record(repo, { a, copy: a, fork: [...a, prompt('go on'), reply('9')] });
    expect(repo.check({ history: {} }).history).to.include({ prompts: 2, toolCalls: 1, requests: 3 });
  });

  it('gives a plan the same answer before it is applied as after, and prints no word of a prompt', async () => {
    const repo = repository({ 'CLAUDE.md': WHOLE, 'db/a.sql': '' });
    record(repo, pastWork(repo));
    const args = ['check', '--history', '--plan', '-'];
    const { planned, ...before } = (await repo.json(args, { input: PLAN })).history;
    const { stdout } = await repo.run(args, { input: PLAN });
    expect(stdout).to.include('against the plan for CLAUDE.md').and.include('3 (75%)').and.not.include('orders');
    expect([planned, fs.existsSync(repo.at('.thrift')), fs.existsSync(repo.thriftHome)]).to.deep.equal([
      'CLAUDE.md',
      false,
      false,
    ]);
    repo.slim('CLAUDE.md');
    expect((await repo.json(['check', '--history'])).history).to.deep.equal(before);
  });

  it('says so when there is nothing to replay', async () => {
    expect((await slimmed().run(['check', '--history'])).stdout).to.include('No transcript of this project');
  });
});
