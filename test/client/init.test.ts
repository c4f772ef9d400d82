import { expect } from 'chai';
import { createSandbox } from '../support/sandbox.js';
import { occurrences, pluginFolder, requestText, runClaude, runClient, runCodex, runGemini } from './support/wire.mjs';

const FACT = 'Refunds are approved by the duty manager.';
const PROMPT = 'Who approves refunds? Is it the duty manager?';
/** Codex's flag for unattended runs of hooks that are already vetted. A user trusts them with /hooks. */
const TRUST_HOOKS = ['--dangerously-bypass-hook-trust'];

async function setUp(client) {
  const box = createSandbox();
  await box.json(['remember', FACT]);
  await box.json(['init', '--client', client]);
  return box;
}

const FIRST_REQUEST = {
  'claude-code': (box, env) => runClaude(box, { prompts: [PROMPT], env }),
  codex: (box, env) => runCodex(box, { prompt: PROMPT, args: TRUST_HOOKS, env }),
  gemini: (box, env) => runGemini(box, { prompt: PROMPT, env }),
};

describe('a client wired by thrift init', () => {
  for (const [client, run] of Object.entries(FIRST_REQUEST)) {
    it(`${client} gets a memory once, at the start or else with the prompt`, async () => {
      for (const switchedOff of ['', 'session-context']) {
        const box = await setUp(client);
        const { requests } = await run(box, { THRIFT_DISABLED_HOOKS: switchedOff });
        expect(occurrences(requests[0], FACT), `without "${switchedOff}"`).to.equal(1);
      }
    });
  }

  it('claude-code gets it once with the plugin too, and not after --undo', async () => {
    const box = await setUp('claude-code');
    const [both] = (await runClaude(box, { args: ['--plugin-dir', pluginFolder] })).requests;
    expect(occurrences(both, FACT)).to.equal(1);
    expect(requestText((await runClaude(box)).requests[0])).to.include('mcp__thrift__recall');
    await box.json(['init', '--undo']);
    expect(requestText((await runClaude(box)).requests[0]))
      .to.not.include(FACT)
      .and.not.include('mcp__thrift');
  });

  it('codex is reminded to save as its context fills', async () => {
    const box = await setUp('codex');
    await runCodex(box, { args: TRUST_HOOKS, script: [{ usage: { input_tokens: 90_000 } }] });
    const { requests } = await runCodex(box, { args: [...TRUST_HOOKS, 'resume', '--last'] });
    expect(occurrences(requests[0], 'Thrift: context is at 90,000')).to.equal(1);
  });

  it('codex and gemini know the MCP server', async () => {
    const codex = await runClient('codex', await setUp('codex'), { args: ['mcp', 'list'] });
    expect(codex.stdout).to.match(/thrift +node .*thrift\.cjs mcp +THRIFT_HOME/);
    const gemini = await runClient('gemini', await setUp('gemini'), { args: ['mcp', 'list'] });
    expect(gemini.stdout + gemini.stderr).to.match(/thrift: node .* - Connected/);
  });
});
