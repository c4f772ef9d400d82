import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { createSandbox, repositoryRoot, writeFiles } from '../support/sandbox.js';
import { Conversation, usageIn, words } from './conversation.js';

const jsonLines = (records) => records.map((record) => JSON.stringify(record)).join('\n');
const cacheOf = (box) => path.join(box.thriftHome, 'cache', 'conversations');
const cachesOf = (box) => fs.readdirSync(cacheOf(box)).map((name) => path.join(cacheOf(box), name));
const repeated = (talk, times, step) => Array.from({ length: times }).reduce(step, talk);

describe('thrift usage', () => {
  it('says where to look when there is no history', async () => {
    const box = createSandbox();
    expect((await box.run(['usage'])).stdout).to.match(/No request was found.*~\/.claude.*Try\s+--all/s);
    expect(await box.json(['usage'])).to.deep.include({ totalUsd: 0, requests: 0, advice: [] });
    expect(fs.existsSync(box.thriftHome)).to.equal(false);
  });

  it('keeps to this project and to --since, unless told otherwise', async () => {
    const box = createSandbox();
    new Conversation(box)
      .reply()
      .pause(2 * 24 * 60)
      .reply()
      .save();
    new Conversation(box, `${box.project}-old`).reply().save('b');
    const requestsFor = async (...args) => (await box.json(['usage', ...args])).requests;
    expect([await requestsFor(), await requestsFor('--all'), await requestsFor('--since=20260102')]).to.deep.equal([
      2, 3, 1,
    ]);
    const { stdout } = await box.run(['usage', '--all', '--by=day,session']);
    expect(stdout).to.match(/By day.*2026-01-03.*By model.*By project.*project-old.*By session.*subscription/s);
  });

  it("counts the project's worktrees, and the idle days of a period", async () => {
    const box = createSandbox();
    const worktree = path.join(box.root, 'tree');
    box.git(['commit', '--allow-empty', '--message', 'x']);
    box.git(['worktree', 'add', worktree]);
    new Conversation(box, worktree)
      .reply()
      .pause(20 * 24 * 60)
      .reply()
      .save();
    expect(await box.json(['usage'])).to.include({ requests: 2, dayCount: 21 });
    expect(await box.json(['usage', '--since=2026-01-12'])).to.include({ requests: 1, dayCount: 10 });
  });

  for (const since of ['yesterday', '2026-02-30', '0d']) {
    it(`explains what is wrong with --since ${since}`, async () => {
      const { code, stderr } = await createSandbox().run(['usage', '--since', since]);
      expect([code, stderr.includes('--since must be a date such as')]).to.deep.equal([1, true]);
    });
  }

  it('skips and counts torn, repeated and unknown lines, and takes the final count of a request', () => {
    const box = createSandbox();
    const talk = new Conversation(box).reply(1);
    const [first] = talk.lines;
    talk.lines = [
      `\ufeff${first}\r`,
      first.replace('"output_tokens":1', '"output_tokens":70'),
      '{"type":"novel"}',
      first.slice(0, 50),
    ];
    talk.save();
    const { skippedLines, billedTokens, requests } = usageIn(box);
    expect(skippedLines).to.deep.equal({ torn: 1, repeated: 1, unknown: 1 });
    expect([requests, billedTokens.output]).to.deep.equal([1, 70]);
  });

  it('follows transcripts that grow, fork and go, and survives a damaged cache', () => {
    const box = createSandbox();
    const talk = new Conversation(box).reply();
    talk.save();
    expect(usageIn(box).requests).to.equal(1);
    const parent = talk.reply().save();
    expect(usageIn(box).requests).to.equal(2);
    talk.reply().save('fork');
    expect(usageIn(box).sessions.map(({ id, requests }) => [id, requests])).to.have.deep.members([
      ['a', 2],
      ['fork', 1],
    ]);
    fs.rmSync(parent);
    const report = usageIn(box);
    expect(report.requests).to.equal(3);
    expect(usageIn(box)).to.deep.equal(report);
    for (const file of cachesOf(box)) fs.truncateSync(file, 40);
    expect(usageIn(box)).to.deep.equal(report);
  });

  it('stores no text of a conversation', () => {
    const box = createSandbox();
    new Conversation(box)
      .prompt('SECRET')
      .call('Bash', { command: 'KEY=SECRET deploy SECRET' }, 'SECRET')
      .reply()
      .save();
    usageIn(box);
    expect(
      cachesOf(box)
        .map((file) => fs.readFileSync(file, 'utf8'))
        .join(),
    )
      .to.include('deploy')
      .and.not.include('SECRET');
  });

  it("counts a sub-agent's requests in its session", () => {
    const box = createSandbox();
    new Conversation(box).reply().save();
    new Conversation(box).reply().reply().save('a/subagents/agent-x');
    const { subAgents, sessions } = usageIn(box);
    expect(subAgents).to.include({ count: 1, requests: 2 });
    expect(sessions.map(({ requests }) => requests)).to.deep.equal([3]);
  });

  it('reads the older formats of Codex and Gemini CLI', () => {
    const box = createSandbox();
    const timestamp = '2026-01-01T12:00:00Z';
    const count = (total) => {
      const last_token_usage = { input_tokens: 1000, cached_input_tokens: 400, output_tokens: 10 };
      const info = { last_token_usage, total_token_usage: { input_tokens: total } };
      return { timestamp, type: 'event_msg', payload: { type: 'token_count', info } };
    };
    const item = (payload) => ({ type: 'response_item', payload: { call_id: 'c', ...payload } });
    const rollout = (cwd) => [
      { type: 'session_meta', payload: { id: cwd, cwd } },
      { type: 'turn_context', payload: { model: 'gpt-5.4' } },
      item({ type: 'function_call', name: 'shell', arguments: '{"command":["bash","-lc","cargo test"]}' }),
      item({ type: 'function_call_output', output: words(100) }),
      ...[1000, 1000, 2000].map(count),
    ];
    const message = {
      id: 'g',
      timestamp,
      type: 'gemini',
      model: 'gemini-2.5-pro',
      tokens: { input: 500, thoughts: 7 },
    };
    writeFiles(box.home, {
      '.codex/sessions/2026/01/01/ours.jsonl': jsonLines(rollout(box.project)),
      '.codex/archived_sessions/theirs.jsonl': jsonLines(rollout(box.home)),
      '.gemini/tmp/project/.project_root': box.project,
      '.gemini/tmp/project/chats/session-1.json': JSON.stringify({ messages: [message] }, null, 2),
    });
    const report = usageIn(box);
    expect(report.billedTokens).to.include({ input: 1700, cacheRead: 800, output: 27 });
    expect(report.commands[0].name).to.equal('cargo test');
    expect(usageIn(box, { all: true, client: 'codex' }).requests).to.equal(4);
  });

  it('gives no monthly figure for less than a week, and no trifling advice', async () => {
    const box = createSandbox();
    const talk = new Conversation(box).call('Bash', { command: 'npm test' }, words(6000)).reply();
    talk.save();
    expect(usageIn(box)).to.deep.include({ monthlyUsd: null, advice: [] });
    expect((await box.run(['usage'])).stdout).to.not.include('month');
    talk
      .pause(6 * 24 * 60)
      .reply()
      .save();
    const { monthlyUsd, totalUsd } = usageIn(box);
    expect(monthlyUsd).to.be.closeTo((totalUsd / 7) * 30, 1e-9);
  });

  it('says what it could not measure, and why', async () => {
    const box = createSandbox();
    new Conversation(box, path.join(box.root, 'gone')).reply().save();
    const stdout = (await box.run(['usage', '--all'])).stdout.replace(/\s+/g, ' ');
    expect(stdout).to.include('instructions (not measured)').and.include('do not record them');
    expect(stdout).to.include("would save is not measured: the project's folder is gone");
  });

  it('reads the folders of several accounts', async () => {
    const box = createSandbox();
    const folders = ['work', 'private'].map((name) => path.join(box.root, name));
    for (const folder of folders) {
      new Conversation(box).reply().save();
      fs.renameSync(path.join(box.home, '.claude'), folder);
    }
    const flags = [...folders, folders[0]].map((folder) => `--config-dir=${folder}`);
    expect((await box.json(['usage', ...flags])).requests).to.equal(2);
  });

  it('ends with the best changes, the best first', async () => {
    const box = createSandbox();
    const talk = repeated(new Conversation(box), 40, (it) => it.call('Bash', { command: 'npm test' }, words(6000)));
    repeated(talk.pause(90), 60, (it) => it.reply()).save();
    const { advice, totalUsd } = await box.json(['usage']);
    expect(advice.map(({ id }) => id)).to.include('compact');
    expect(advice.every((it, at) => it.usd < (advice[at - 1]?.usd ?? totalUsd))).to.equal(true);
    expect((await box.run(['usage'])).stdout).to.match(/What would save most.*1\. \$[\d.]+ so far/s);
  });

  it('advises unloading a skill that no session used, until it is switched off', async () => {
    const description = words(300);
    const box = createSandbox({ '.claude/skills/idle/SKILL.md': `---\ndescription:${description}\n---\n` });
    const content = `- idle:${description}`;
    for (let session = 0; session < 80; session++) {
      const talk = new Conversation(box).switchTo('gpt-5.4-pro');
      talk.attach({ type: 'skill_listing', content }, content).reply().save(`s${session}`);
    }
    const { advice } = await box.json(['usage']);
    expect(advice[0]).to.include({ id: 'unload', command: 'thrift unload' });
    expect(advice[0].usd).to.be.closeTo(300 * 30e-6 * 80, 0.02);
    await box.json(['unload', '--apply', '--yes']);
    expect((await box.json(['usage'])).advice).to.deep.equal([]);
  });

  it('advises slimming where a large instruction file is the cost, by the figure of check --history', async () => {
    const content = fs.readFileSync(path.join(repositoryRoot, 'bin', 'dev', 'example', 'instructions.txt'), 'utf8');
    const box = createSandbox({ 'CLAUDE.md': content });
    const talk = new Conversation(box)
      .switchTo('gpt-5.4-pro')
      .attach({ type: 'instructions', files: [{ content }] }, content);
    repeated(talk.prompt('add a database migration'), 40, (it) => it.reply()).save();
    const { advice, notes } = await box.json(['usage']);
    const { savedTokens, requests } = (await box.json(['check', '--history', '--file', 'CLAUDE.md'])).history;
    expect(advice[0]).to.include({ id: 'slim', command: 'thrift slim CLAUDE.md' });
    expect(advice[0].message).to.include(`${Math.round(savedTokens / requests).toLocaleString('en')} tokens fewer`);
    expect(notes.join()).to.not.include('Slimming');
  });
});
