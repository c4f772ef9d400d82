import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { typedIn } from '../carry/talk.js';
import { createSandbox } from '../support/sandbox.js';
import { occurrences, pluginFolder, requestText, runClaude, runCodex, runGemini } from './support/wire.mjs';

const RULE = 'Never touch the vendor folder.';
const PLUGIN = {
  args: ['--plugin-dir', pluginFolder],
};
const FULL = { input_tokens: 390_000 };

async function wired(client, files = {}) {
  const box = createSandbox(files);
  await box.json(['init', '--client', client]);
  return box;
}

/** A conversation whose handoff is too long for one hook, and ends in a phrase to look for. */
async function longConversation(box) {
  const script = [1, 2, 3].map((seed) => ({
    text: `${'Considering alternatives carefully. '.repeat(100 * seed)}end ${seed}`,
  }));
  await runClaude(box, { prompts: [RULE, 'Add refunds.', 'List the options.'], script });
  return (await box.json(['handoff', '--next'])).text;
}

function expectWhole(request, handoff) {
  const parts = [
    ...requestText(request)
      .replaceAll('&lt;', '<')
      .replaceAll('&gt;', '>')
      .matchAll(/<thrift-record.*?>\n(.*?)(\[This record goes on in its next part\.\]\n)?<\/thrift-record>/gs),
  ];
  const squeezed = (text) => text.replace(/\s/g, '');
  expect(handoff.length).to.be.above(10_000);
  expect(squeezed(parts.map(([, body]) => body).join(''))).to.equal(
    squeezed(handoff.replace(/<\/?thrift-record.*>/g, '')),
  );
}

describe('earlier conversation in Claude Code', () => {
  it('has the typed words once after each of three compactions: manual, before a prompt and mid-turn', async () => {
    const box = await wired('claude-code', { 'notes.txt': 'TOOL OUTPUT' });
    const read = [{ name: 'Read', input: { file_path: path.join(box.project, 'notes.txt') } }];
    const script = [
      { when: 'Add refunds.', text: 'Added.', usage: FULL },
      { when: 'Read the notes.', tools: read, usage: FULL },
    ];
    const { requests } = await runClaude(box, {
      prompts: [RULE, '/compact', 'Go on.', 'Add refunds.', 'Test them.', 'Read the notes.'],
      script,
    });
    const isSummary = (request) => occurrences(request, '<summary> block') > 0;
    const after = requests.filter((request, at) => at > 0 && isSummary(requests[at - 1]) && !isSummary(request));
    expect(after.map((request) => occurrences(request, RULE))).to.deep.equal([1, 1, 1]);
    expect(typedIn(requestText(after[2]))).to.deep.equal([
      RULE,
      'Go on.',
      'Add refunds.',
      'Test them.',
      'Read the notes.',
    ]);
    expect(requestText(after[2])).to.include('<typed open>Read the notes.');
  });

  it('gives a sub-agent its task again', async () => {
    const box = await wired('claude-code', { 'notes.txt': 'TOOL OUTPUT' });
    const task = { description: 'Scout', prompt: 'Find the tax code.', run_in_background: false };
    const read = [{ name: 'Read', input: { file_path: path.join(box.project, 'notes.txt') } }];
    const script = [
      { when: RULE, tools: [{ name: 'Agent', input: task }] },
      { when: task.prompt, tools: read },
      { when: 'TOOL OUTPUT', tools: read, usage: FULL },
    ];
    const { requests } = await runClaude(box, { prompts: [RULE], script });
    expect(requests.map((request) => typedIn(requestText(request))).filter(({ length }) => length > 0)).to.deep.equal([
      [task.prompt],
    ]);
  });

  it('gets a long handoff whole and in order, and so do Codex and Gemini CLI', async () => {
    const box = await wired('claude-code');
    const handoff = await longConversation(box);
    const { sessionId } = await box.json(['handoff']);
    expectWhole((await runClaude(box)).requests[0], handoff);
    for (const [client, run, args] of [
      ['codex', runCodex, ['--dangerously-bypass-hook-trust']],
      ['gemini', runGemini, []],
    ]) {
      await box.json(['init', '--client', client]);
      await box.json(['handoff', '--next', '--session', sessionId]);
      expectWhole((await run(box, { args })).requests.at(-1), handoff);
    }
  });

  it('forgets at /clear, and goes on from there with /thrift-continue, twice over', async () => {
    const prompts = [RULE, '/clear', 'Hello.', '/clear', '/thrift-continue add refunds', '/clear', '/thrift-continue'];
    const { requests } = await runClaude(createSandbox(), { ...PLUGIN, prompts });
    expect(requests.map((request) => typedIn(requestText(request)))).to.deep.equal([
      [],
      [],
      ['Hello.'],
      ['Hello.', '/thrift-memory:thrift-continue add refunds'],
    ]);
    expect(occurrences(requests[1], 'vendor')).to.equal(0);
  });
});

describe('earlier conversation in the other clients', () => {
  it('Codex keeps its prompts through three compactions, and gets only the words that were handed to it', async () => {
    const box = await wired('codex');
    await runClaude(box, { prompts: [RULE] });
    await box.json(['handoff', '--next']);
    const args = ['--dangerously-bypass-hook-trust', '-c', 'model_auto_compact_token_limit=50000'];
    const step = { code: 'text("step")', usage: { input_tokens: 60_000 } };
    const script = [1, 2, 3].flatMap((count) => [step, { text: `Summary ${count}.` }]);
    const { requests } = await runCodex(box, { prompt: 'Add refunds.', args, script });
    const after = [1, 2, 3].map((count) => requests.find((request) => occurrences(request, `Summary ${count}.`) > 0));
    for (const request of after)
      expect([RULE, 'Add refunds.'].map((text) => occurrences(request, text))).to.deep.equal([1, 1]);
  });

  it('Gemini CLI has the first words after each of three compressions', async () => {
    const box = await wired('gemini');
    const file = path.join(box.home, '.gemini', 'settings.json');
    fs.writeFileSync(
      file,
      JSON.stringify({ ...JSON.parse(fs.readFileSync(file, 'utf8')), model: { compressionThreshold: 0.001 } }),
    );
    const isTurn = ({ url }) => url.includes(':stream');
    const scriptFor = (count) => [
      { when: (request) => !isTurn(request), repeat: true, text: `<state_snapshot>Work ${count}.</state_snapshot>` },
      {
        text: Array.from({ length: 3000 }, (_, at) => ((at * 7919 + count) % 10_007).toString(36)).join(' '),
        usage: { promptTokenCount: 9000 },
      },
    ];
    await runGemini(box, { prompt: RULE, script: scriptFor(0) });
    for (const count of [1, 2, 3]) {
      const { requests } = await runGemini(box, {
        prompt: `Step ${count}.`,
        args: ['--resume', 'latest'],
        script: scriptFor(count),
      });
      expect([`Work ${count}.`, RULE].map((text) => occurrences(requests.findLast(isTurn), text))).to.deep.equal([
        1, 1,
      ]);
    }
  });
});
