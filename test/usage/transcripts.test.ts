import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import fc from 'fast-check';
import { findClient } from '../../src/lib/clients/registry.js';
import { siteOf } from '../../src/lib/clients/site.js';
import { compactionsOf } from '../../src/lib/conversations/compactions.js';
import { withConversations } from '../../src/lib/conversations/list.js';
import { record } from '../../src/lib/conversations/recording.js';
import { readTranscript } from '../../src/lib/conversations/sessions.js';
import { createSandbox, fixturePath, scratchFolder, writeFiles } from '../support/sandbox.js';
import { Conversation, causeOf, usageIn, words } from './conversation.js';

const timestamp = '2026-01-01T12:00:00Z';
const jsonLines = (records) => records.map((one) => `${JSON.stringify(one)}\n`).join('');
const threadsIn = (box) =>
  withConversations(siteOf({ cwd: box.project, env: box.env }), {}, (all) => all.map((one) => one.read()));

function eventsOf(client, records) {
  const file = path.join(scratchFolder(), 'a.jsonl');
  fs.writeFileSync(file, jsonLines(records));
  return [...readTranscript(findClient(client), { path: file, sessionId: 'a' })];
}

describe("Claude Code's transcripts", () => {
  const reply = (id, usage, model = 'claude-sonnet-5-6') => ({ type: 'assistant', message: { id, model, usage } });

  it("bills an advisor at its own model's price, once", () => {
    const box = createSandbox();
    const advisor = { type: 'advisor_message', model: 'claude-opus-5-6', input_tokens: 100_000, output_tokens: 4000 };
    const line = reply('a', { input_tokens: 1000, iterations: [{ type: 'message', input_tokens: 1000 }, advisor] });
    new Conversation(box).record(line).record(line).save();
    expect(usageIn(box).models.map(({ model, usd }) => [model, usd])).to.deep.equal([
      ['claude-opus-5-6', 0.48],
      ['claude-sonnet-5-6', 0.002],
    ]);
  });

  it('counts a sub-agent that is nested in progress lines once, also beside its own file', () => {
    const box = createSandbox();
    const nested = { type: 'progress', data: { agentId: 'x', message: reply('n', { input_tokens: 5000 }) } };
    new Conversation(box).reply().record(nested).record(nested).save();
    expect(usageIn(box).subAgents).to.include({ count: 1, requests: 1, tokens: 5000 });
    new Conversation(box).record(reply('n', { input_tokens: 5000, output_tokens: 70 })).save('a/subagents/agent-x');
    expect(usageIn(box).subAgents).to.include({ count: 1, requests: 1, tokens: 5070 });
  });

  it("takes a summary's exact cost from the client's own calls, which may be written later", () => {
    const box = createSandbox();
    const file = new Conversation(box).reply().compact(words(100)).reply().save();
    const before = usageIn(box);
    const call = (fields) => {
      const attachment = { type: 'model_call', source: 'compact', ...fields };
      return { type: 'attachment', agentId: 'model-calls', isSidechain: true, attachment };
    };
    const usage = { input_tokens: 50_000, output_tokens: 1000 };
    writeFiles(path.dirname(file), {
      'a/subagents/model-calls/calls.jsonl.record': jsonLines([
        call({ sent: { model: 'claude-sonnet-5-6' } }),
        call({ came: { usage } }),
      ]),
    });
    const after = usageIn(box);
    expect([after.compactions.summariesUsd, after.unrecordedUsd.summaries]).to.deep.equal([0.11, 0]);
    expect(after.totalUsd - before.totalUsd).to.be.closeTo(0.11, 1e-9);
  });

  it('measures the known files that are read again after a compaction', () => {
    const box = createSandbox();
    const read = (talk, file_path, tokens) => talk.call('Read', { file_path }, words(tokens));
    const talk = read(new Conversation(box), 'a.ts', 900).reply().compact(words(100));
    read(read(talk, 'a.ts', 700), 'b.ts', 300)
      .reply()
      .save();
    expect(compactionsOf(threadsIn(box)[0])[0]).to.include({ requestIndex: 2, summaryTokens: 100, rereadTokens: 700 });
  });

  it("takes only the user's words for a prompt, and knows the client's bookkeeping", () => {
    const queued = (kind, prompt) => ({
      type: 'attachment',
      attachment: { type: 'queued_command', prompt, origin: { kind } },
    });
    const content = ['<ide_opened_file>a.ts</ide_opened_file>', 'fix it'].map((text) => ({ type: 'text', text }));
    const events = eventsOf('claude-code', [
      { type: 'user', message: { content } },
      queued('task-notification', 'a task ended'),
      queued('human', 'use pnpm'),
      { type: 'bridge-session' },
      { type: 'declined-call' },
    ]);
    expect(events.map(({ kind }) => kind)).to.deep.equal(['prompt', 'loaded', 'prompt']);
    expect(events[0]).to.include({ text: 'fix it', sent: '<ide_opened_file>a.ts</ide_opened_file>\nfix it' });
  });

  it('keeps the sessions of a worktree and of a second clone after they are removed', () => {
    const box = createSandbox();
    const [tree, clone] = ['tree', 'clone'].map((name) => path.join(box.root, name));
    box.git(['commit', '--allow-empty', '--message', 'x']);
    box.git(['worktree', 'add', tree]);
    box.git(['clone', '.', clone]);
    for (const folder of [box.project, tree, clone])
      new Conversation(box, folder).call('Read', { file_path: 'a.ts' }, words(100)).reply().save();
    expect(usageIn(box).requests).to.equal(6);
    box.git(['worktree', 'remove', tree]);
    fs.rmSync(clone, { recursive: true });
    expect(usageIn(box).requests).to.equal(6);
    const { projects, files } = usageIn(box, { all: true });
    expect(projects.map(({ project }) => project)).to.deep.equal([box.project]);
    expect(files.map(({ name, tokens }) => [name, tokens])).to.deep.equal([[path.join(box.project, 'a.ts'), 300]]);
  });
});

describe("Codex's transcripts", () => {
  /** A request of 10,000 tokens, the `nth` of its thread. */
  const request = (nth, input_tokens = 10_000) => {
    const info = { last_token_usage: { input_tokens }, total_token_usage: { input_tokens: nth * 10_000 } };
    return { timestamp, type: 'event_msg', payload: { type: 'token_count', info } };
  };
  const requests = (count) => Array.from({ length: count }, (_, index) => request(index + 1));
  const tier = (service_tier) => {
    return {
      timestamp,
      type: 'event_msg',
      payload: { type: 'thread_settings_applied', thread_settings: { service_tier } },
    };
  };
  const fileOf = (box, id) => path.join(box.home, '.codex', 'sessions', `rollout-${id}.jsonl`);
  function save(box, id, records, meta = {}) {
    const opening = [
      { timestamp, type: 'session_meta', payload: { id, cwd: box.project, ...meta } },
      { type: 'turn_context', payload: { model: 'gpt-5.4' } },
    ];
    writeFiles(box.home, { [path.relative(box.home, fileOf(box, id))]: jsonLines([...opening, ...records]) });
    return fileOf(box, id);
  }

  /** A Zstandard frame of blocks that are stored as they are. */
  function packed(bytes) {
    const blocks = [];
    for (let at = 0; at < bytes.length; at += 100_000) {
      const [head, block] = [Buffer.alloc(3), bytes.subarray(at, at + 100_000)];
      head.writeUIntLE(block.length * 8 + Number(at + 100_000 >= bytes.length), 0, 3);
      blocks.push(head, block);
    }
    return Buffer.concat([Buffer.from('28b52ffd0050', 'hex'), ...blocks]);
  }

  it('counts a compressed rollout, once if both forms exist, and names a damaged one', () => {
    const box = createSandbox();
    const file = save(box, 'a', requests(3000));
    fs.writeFileSync(`${file}.zst`, packed(fs.readFileSync(file)));
    expect(usageIn(box).requests).to.equal(3000);
    fs.rmSync(file);
    expect(usageIn(box).requests).to.equal(3000);
    fs.writeFileSync(`${file}.zst`, 'not compressed, whatever its name says');
    expect(usageIn(box).warnings.join()).to.include('rollout-a.jsonl.zst');
  });

  it('bills the fast price until it is changed, and in children', () => {
    const box = createSandbox();
    const later = { ...tier('default'), timestamp: '2026-01-01T13:00:00Z' };
    save(box, 'a', [request(1), tier('priority'), request(2), later, request(3)]);
    expect(usageIn(box).totalUsd).to.be.closeTo(0.025 * 4, 1e-9);
    save(box, 'b', [request(1)], { source: { subagent: { thread_spawn: { parent_thread_id: 'a' } } } });
    expect(usageIn(box).subAgents.usd).to.be.closeTo(0.025 * 2, 1e-9);
  });

  it("counts what forks of forks repeat once, and each sibling's own", () => {
    const box = createSandbox();
    save(box, 'c', requests(4), { forked_from_id: 'b' });
    save(box, 'b', requests(3), { forked_from_id: 'a' });
    save(box, 'a', requests(2));
    expect(usageIn(box).requests).to.equal(4);
    save(box, 'sibling', requests(3), { forked_from_id: 'a' });
    save(box, 'stranger', requests(1));
    expect(usageIn(box).requests).to.equal(6);
  });

  it('gives an inherited context its real causes', () => {
    const box = createSandbox();
    const output = (tokens) => ({
      type: 'response_item',
      payload: { type: 'function_call_output', output: words(tokens) },
    });
    const base = save(box, 'a', [request(1), output(20_000), request(3, 30_000)]);
    const history_base = { thread_id: 'a', end_byte_offset: fs.statSync(base).size };
    fs.appendFileSync(base, jsonLines([output(5000), request(7, 35_000)]));
    const before = causeOf(usageIn(box), 'tool-results').tokens;
    save(box, 'b', [request(7, 30_000)], { forked_from_id: 'a', history_base });
    expect(causeOf(usageIn(box), 'tool-results').tokens - before).to.equal(20_000);
    expect(usageIn(box).requests).to.equal(4);
  });

  it("gives a request's unrecorded growth to the web search that ran within it", () => {
    const box = createSandbox();
    const search = { type: 'response_item', payload: { type: 'web_search_call' } };
    save(box, 'a', [request(1), search, request(5, 40_000)]);
    expect(causeOf(usageIn(box), 'tool-results').parts[0]).to.include({ name: 'web_search', tokens: 30_000 });
  });

  it("counts a guardian in its parent's session", () => {
    const box = createSandbox();
    save(box, 'a', [request(1), { type: 'inter_agent_communication_metadata' }]);
    save(box, 'b', [request(1)], { parent_thread_id: 'a', source: { subagent: { other: 'guardian' } } });
    const { sessions, subAgents, skippedLines } = usageIn(box);
    expect([sessions.map(({ id }) => id), subAgents.count, skippedLines.unknown]).to.deep.equal([['a'], 1, 0]);
  });

  it('finds the project of a folder that is gone by the recorded origin', () => {
    const box = createSandbox();
    box.git(['remote', 'add', 'origin', 'git@example.com:shop/web.git']);
    const git = { repository_url: 'https://token@example.com/shop/web' };
    save(box, 'a', [request(1)], { cwd: path.join(box.root, 'gone'), git });
    save(box, 'b', [request(1)], { cwd: path.join(box.root, 'other') });
    expect(usageIn(box).sessions.map(({ id }) => id)).to.deep.equal(['a']);
  });
});

describe("Gemini CLI's transcripts", () => {
  const user = (id, text) => ({ id, type: 'user', content: [{ text }] });
  const reply = (id, input) => ({ id, type: 'gemini', model: 'gemini-2.5-pro', tokens: { input } });
  const compressed = [
    ...[user('1', 'fix it'), reply('2', 100_000), user('3', '<state_snapshot>'), user('4', 'fix it')],
    ...[{ $patch: { removeIds: ['1', '2'] } }, user('5', 'go on'), reply('6', 1000)],
  ];

  it('does not take the turns that a compression keeps for prompts', () => {
    const events = eventsOf('gemini', compressed).filter(({ kind }) => kind === 'prompt' || kind === 'skipped');
    expect(events.map(({ text }) => text)).to.deep.equal(['fix it', 'go on']);
  });

  it('estimates a summary as two requests without the cache', () => {
    const box = createSandbox();
    writeFiles(box.home, {
      '.gemini/tmp/p/.project_root': box.project,
      '.gemini/tmp/p/chats/a.jsonl': jsonLines(compressed),
    });
    expect(usageIn(box).compactions.summariesUsd).to.be.closeTo(2 * 0.125, 0.001);
  });
});

describe('a recording', () => {
  it('is the same however the file was cut while it grew', () => {
    const place = path.join(scratchFolder(), 'a.jsonl');
    const [client, file] = [findClient('claude-code'), { path: place, sessionId: 'a' }];
    const bytes = fs.readFileSync(fixturePath('claude-code', 'transcripts', 'compaction.jsonl'));
    const told = ({ threads, skipped, tornAtEnd }) => ({ threads, skipped, tornAtEnd });
    fs.writeFileSync(place, bytes);
    const whole = told(record(client, file));
    const property = fc.property(fc.array(fc.nat(bytes.length), { maxLength: 6 }), (cuts) => {
      let recording: ReturnType<typeof record>;
      for (const cut of [...cuts.sort((a, b) => a - b), bytes.length]) {
        fs.writeFileSync(place, bytes.subarray(0, cut));
        recording = record(client, file, recording);
      }
      expect(told(recording)).to.deep.equal(whole);
    });
    fc.assert(property, { seed: 23, numRuns: 30 });
  });

  it('gives the same report from several threads as from one', async () => {
    const box = createSandbox();
    for (let session = 0; session < 30; session++) {
      const talk = new Conversation(box).call('Read', { file_path: `f${session}` }, words(100 + session));
      talk
        .record({ type: 'progress', data: 'x'.repeat(2e6) })
        .reply()
        .save(`s${session}`);
    }
    const { causes, sessions, files } = await box.json(['usage']);
    fs.rmSync(path.join(box.thriftHome, 'cache'), { recursive: true });
    expect(usageIn(box)).to.deep.include({ causes, sessions, files });
  });

  it('goes on where it stopped, and starts again if the file was written anew', () => {
    const box = createSandbox();
    const talk = new Conversation(box).reply().prompt(words(2000)).reply();
    const file = talk.save();
    usageIn(box);
    // Damage far before the end goes unseen only if that part is not read again.
    talk.lines[0] = talk.lines[0].replace('{', '!');
    talk.reply().save();
    expect(usageIn(box).requests).to.equal(3);
    fs.writeFileSync(file, `${talk.lines.at(-1)}\n`);
    expect(usageIn(box).requests).to.equal(1);
  });
});
