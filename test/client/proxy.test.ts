import path from 'node:path';
import { expect } from 'chai';
import { log } from '../proxy/support/conversations.js';
import { closeAll, spawnProxy } from '../proxy/support/gateway.js';
import { canonical, faultOf } from '../proxy/support/rules.js';
import { createSandbox, readJsonLines } from '../support/sandbox.js';
import { newestText, occurrences, requestTokens, runClaude, runClient, runCodex } from './support/wire.mjs';

const BUILD_LOG = `${log(400)}\nError: the linker found no libz\n${log(400)}\nbuild ended`;

/** Claude Code with the settings that the proxy prints, and the built command between it and the mock. */
async function session(flags, options) {
  const sandbox = createSandbox({ 'build.log': BUILD_LOG, 'CLAUDE.md': 'Indent with three spaces.' });
  const read = { name: 'Read', input: { file_path: path.join(sandbox.project, 'build.log') } };
  const result = await runClaude(sandbox, {
    through: (mockUrl) => spawnProxy(sandbox, mockUrl, flags),
    script: [{ when: 'Read the log', tools: [read] }],
    ...options,
  });
  return { ...result, rows: readJsonLines(sandbox.meterPath) };
}

describe('Claude Code through the proxy', () => {
  afterEach(closeAll);

  it('uses a tool, whose long result is shortened alike on every turn', async () => {
    const { requests, events, rows } = await session(['--max-result-tokens', '1000'], {
      prompts: ['Read the log.', 'Go on.'],
    });
    expect(events.filter(({ type }) => type === 'result').map((event) => event.is_error)).to.deep.equal([false, false]);
    expect(requests).to.have.length(3);
    const [, withResult, later] = requests;
    expect(newestText(withResult)).to.contain('[thrift cut').and.contain('no libz').and.contain('build ended');
    const sent = withResult.body.messages.map(canonical);
    expect(later.body.messages.slice(0, sent.length).map(canonical)).to.deep.equal(sent);
    for (const { body } of requests) expect(faultOf('messages', body)).to.equal(undefined);

    expect(rows.map(({ savedTokens }) => savedTokens > 5000)).to.deep.equal([false, true, true]);
    expect(rows[2].usage).to.include({ inputTokens: 10, outputTokens: 5 });
    expect(rows[2].injectedTokens / requestTokens(later)).to.be.within(0.97, 1.03);
  });

  it('defers tools with no setting but the base URL', async () => {
    const { requests } = await session([], { prompts: ['Hello.'] });
    expect(requests[0].body.tools.map(({ name }) => name)).to.include('ToolSearch');
  });

  it('sends an ordinary file whole', async () => {
    const { requests, rows } = await session([], { prompts: ['Read the log.'] });
    expect(occurrences(requests.at(-1), 'finished')).to.be.at.least(800);
    expect(rows.map(({ savedTokens }) => savedTokens)).to.deep.equal([0, 0]);
  });

  it('goes on after a hard budget has dropped a turn with its tool call', async () => {
    const [{ baselineTokens }] = (await session(['--trim', 'off'], { prompts: ['Read the log.'] })).rows;
    const budget = baselineTokens + 3000;
    const { requests, rows } = await session(['--budget', String(budget)], {
      prompts: ['Read the log.', 'Go on.', 'And on.'],
    });
    for (const { body } of requests) expect(faultOf('messages', body)).to.equal(undefined);
    expect(requests.map((request) => occurrences(request, 'no libz'))).to.deep.equal([0, 1, 0, 0]);
    expect(rows.map(({ overBudget }) => overBudget)).to.deep.equal([
      undefined,
      'required-content',
      undefined,
      undefined,
    ]);
    expect(rows.at(-1).injectedTokens).to.be.at.most(budget);
    expect(requests.map((request) => occurrences(request, 'three spaces'))).to.deep.equal([1, 1, 1, 1]);
    expect(occurrences(requests.at(-1), 'Read the log.')).to.equal(0);
  });

  it("keeps Codex's AGENTS.md when a hard budget drops the first turn", async () => {
    const sandbox = createSandbox({ 'AGENTS.md': 'Indent with three spaces.' });
    const through = (flags) => (mockUrl) => spawnProxy(sandbox, mockUrl, flags);
    await runCodex(sandbox, { through: through([]), prompt: log(400) });
    const [{ baselineTokens }] = readJsonLines(sandbox.meterPath);
    const { requests } = await runCodex(sandbox, {
      through: through(['--budget', String(baselineTokens - 500)]),
      args: ['resume', '--last'],
      prompt: 'Go on.',
    });
    expect(['three spaces', 'step 400'].map((text) => occurrences(requests.at(-1), text))).to.deep.equal([1, 0]);
  });

  it("does not multiply the proxy's retries", async () => {
    const sandbox = createSandbox();
    const through = (mockUrl) => spawnProxy(sandbox, mockUrl, ['--backoff-base-ms', '1']);
    for (const status of [429, 529]) {
      const script = [{ status, repeat: true }];
      const { requests } = await runClient('claude-code', sandbox, { through, script, args: ['-p', 'Hello.'] });
      expect(requests.length, `after ${status}`).to.equal(6);
    }
  });
});
