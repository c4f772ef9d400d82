import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { HANDBOOK, netOf, sandboxWith, slimmedSandbox } from '../hooks/session.js';
import { createSandbox, readJsonLines, thriftBin } from '../support/sandbox.js';
import {
  pluginFolder,
  requestTokens,
  runClaude,
  runClient,
  runCodex,
  runCopilot,
  runGemini,
  runOpenCode,
} from './support/wire.mjs';

const SERVER = 'mcp__plugin_thrift-memory_thrift';
const WITH_PLUGIN = ['--plugin-dir', pluginFolder, '--allowedTools', SERVER];
const MCP_ONLY = [
  '--mcp-config',
  JSON.stringify({ mcpServers: { thrift: { command: 'node', args: [thriftBin, 'mcp'] } } }),
];
const COUPONS = 'Where does the coupon pipeline read its coupon settings?';
const FACTS = Array.from(
  { length: 40 },
  (_, at) => `Warehouse ${at} ships on weekdays and is counted every ${at + 2} weeks.`,
);

const unslimmed = (name = 'CLAUDE.md') => createSandbox({ [name]: HANDBOOK });
const lastTokens = ({ requests }) => requestTokens(requests.at(-1));

/** Unattended, Gemini CLI sends only the tools that need no consent. With a user there it sends them all. */
function trustServer(box) {
  const file = path.join(box.home, '.gemini', 'settings.json');
  const settings = JSON.parse(fs.readFileSync(file, 'utf8'));
  settings.mcpServers.thrift.trust = true;
  fs.writeFileSync(file, JSON.stringify(settings));
}

function expectNetNear(box, wireTokens) {
  const rows = JSON.stringify(readJsonLines(box.meterPath).map(({ netItems, netTokens }) => netItems ?? netTokens));
  console.log(`      net ${netOf(box)}, wire ${wireTokens}`);
  expect(netOf(box), rows).to.be.closeTo(wireTokens, Math.max(150, Math.abs(wireTokens) / 10));
}

describe('the net figure against the wire', () => {
  it('matches a slimmed session with pushes, opened topics and tool calls', async () => {
    const box = await slimmedSandbox();
    const prompts = [COUPONS, 'look further', 'thanks'];
    const recall = { name: `${SERVER}__recall`, input: { task: 'webhook pipeline', tokenBudget: 300 } };
    const script = [
      {
        when: 'look further',
        tools: [{ name: 'Read', input: { file_path: path.join(box.project, box.topicWith('sitemap').path) } }],
      },
      { tools: [{ name: 'Bash', input: { command: `cat ${box.topicWith('currency').path}` } }], when: 'sitemap_13' },
      {
        when: 'currency_13',
        tools: [{ name: 'ToolSearch', input: { query: `select:${SERVER}__recall,${SERVER}__remember` } }],
      },
      { when: 'Tool loaded', tools: [recall, recall] },
    ];
    const before = await runClaude(unslimmed(), { prompts });
    const after = await runClaude(box, { args: WITH_PLUGIN, prompts, script });
    const items = new Set(readJsonLines(box.meterPath).flatMap(({ netItems }) => Object.keys(netItems)));
    expect([...items]).to.have.members(['slim', 'index', 'standing', 'hook', 'topics', 'schemas', 'tool']);
    expectNetNear(box, lastTokens(before) - lastTokens(after));
  });

  it('is negative where nothing was slimmed', async () => {
    const box = sandboxWith(FACTS, { 'CLAUDE.md': HANDBOOK });
    const script = [
      {
        when: 'save it',
        tools: [{ name: 'ToolSearch', input: { query: `select:${SERVER}__remember,${SERVER}__search_memory` } }],
      },
      {
        when: 'Tool loaded',
        tools: [
          { name: `${SERVER}__remember`, input: { text: 'Returns go to the main warehouse.' } },
          { name: `${SERVER}__search_memory`, input: { task: 'warehouse', limit: 3 } },
        ],
      },
    ];
    const before = await runClaude(unslimmed(), { prompts: ['save it'] });
    const after = await runClaude(box, { args: WITH_PLUGIN, prompts: ['save it'], script });
    expect(netOf(box)).to.be.below(-1000);
    expectNetNear(box, lastTokens(before) - lastTokens(after));
  });

  it('counts each context: a sub-agent that gets the file, one that does not, and the one after /clear', async () => {
    const agent = (type) => ({
      name: 'Agent',
      input: { description: 'd', prompt: `${type} task: ${COUPONS}`, subagent_type: type, run_in_background: false },
    });
    const options = {
      prompts: ['delegate', '/clear', 'hello'],
      script: [{ when: 'delegate', tools: [agent('general-purpose'), agent('Explore')] }],
    };
    // The first request starts the parent; each of the other four is the last of its context.
    const total = ({ requests }) => requests.slice(1).reduce((tokens, request) => tokens + requestTokens(request), 0);
    const box = await slimmedSandbox();
    const before = await runClaude(unslimmed(), options);
    const after = await runClaude(box, { ...options, args: WITH_PLUGIN });
    expect(after.requests).to.have.length(5);
    expect(readJsonLines(box.meterPath).filter(({ netItems }) => netItems.slim)).to.have.length(3);
    expectNetNear(box, total(before) - total(after));
  });

  it('matches with the MCP server alone, and takes its health check for no context', async () => {
    const box = await slimmedSandbox();
    await runClient('claude-code', box, { args: ['mcp', 'add', 'probe', '--', 'node', thriftBin, 'mcp'] });
    expect((await runClient('claude-code', box, { args: ['mcp', 'list'] })).stdout).to.include('Connected');
    await runClient('claude-code', box, { args: ['mcp', 'remove', 'probe'] });
    expect(readJsonLines(box.meterPath)).to.deep.equal([]);
    const after = await runClaude(box, { args: MCP_ONLY });
    expectNetNear(box, lastTokens(await runClaude(unslimmed())) - lastTokens(after));
  });

  for (const [client, file, run, args] of [
    ['codex', 'AGENTS.md', runCodex, ['--dangerously-bypass-hook-trust']],
    ['gemini', 'GEMINI.md', runGemini, []],
    ['copilot-cli', 'AGENTS.md', runCopilot, []],
    ['opencode', 'AGENTS.md', runOpenCode, []],
  ] as const) {
    it(`matches in ${client}, whose hooks and server credit the file once between them`, async () => {
      const box = unslimmed(file);
      await box.json(['slim', file, '--apply']);
      await box.json(['init', '--client', client]);
      if (client === 'gemini') trustServer(box);
      const options = { prompt: COUPONS, args: [...args] };
      expectNetNear(box, lastTokens(await run(unslimmed(file), options)) - lastTokens(await run(box, options)));
    });
  }

  it('matches when the client sends every schema at once', async () => {
    const [box, env] = [createSandbox(), { ENABLE_TOOL_SEARCH: 'false' }];
    const before = await runClaude(createSandbox(), { env });
    expectNetNear(box, lastTokens(before) - lastTokens(await runClaude(box, { env, args: WITH_PLUGIN })));
  });
});
