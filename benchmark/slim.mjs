// What slimming saves on the wire, before the agent opens anything: `node benchmark/slim.mjs [--plans DIR] [NAME...]`.
//
// Each evaluation file is the CLAUDE.md of a scratch repository, and the real Claude Code talks to a loopback mock.
// The measure is a request's o200k_base tokens above those of the same request with no instruction file, summed over
// the files. So it includes all of Thrift: index, plugin, hook output and the client's labels. A session takes the
// file's eight tasks in order, and then each again after /clear; "first" is the mean over those fresh starts.
// The mock opens no topic: slim-reading.mjs has the saving after reading, and says how to get the plans.
import path from 'node:path';
import { parseArgs } from 'node:util';
import { pluginFolder, requestTokens, runClaude } from '../test/client/support/wire.mjs';
import { createRepository, labelledFiles } from './support/instructions.mjs';
import { installOldThrift } from './support/peers.mjs';
import { mean, percent, printTable, total } from './support/table.mjs';

const { values, positionals: names } = parseArgs({ options: { plans: { type: 'string' } }, allowPositionals: true });

async function runSession(repository, tasks, args = []) {
  repository.commit();
  const prompts = tasks.filter(({ kind }) => kind !== 'none').map(({ task }) => task);
  const afresh = prompts.slice(1).flatMap((prompt) => ['/clear', prompt]);
  const { requests } = await runClaude(repository, { prompts: [...prompts, ...afresh], args, timeoutMs: 300_000 });
  if (requests.length !== prompts.length * 2 - 1)
    throw new Error(`Expected one request a prompt; got ${requests.length}.`);
  const firsts = [requests[0], ...requests.slice(prompts.length)];
  return [mean(firsts, requestTokens), requestTokens(requests[2]), requestTokens(requests[7])];
}

/** thrift-memory 0.0.7 as its plugin wires it: an MCP server and a SessionStart hook. Its store is empty, like ours. */
function peerArguments() {
  const bin = installOldThrift().bins['thrift-memory'];
  const hook = { type: 'command', command: process.execPath, args: [bin, 'session-context'] };
  const settings = { hooks: { SessionStart: [{ hooks: [hook] }] } };
  const mcpServers = { thrift: { command: process.execPath, args: [bin] } };
  return ['--settings', JSON.stringify(settings), '--mcp-config', JSON.stringify({ mcpServers })];
}

const plugin = ['--plugin-dir', pluginFolder];
const SETUPS = {
  original: () => [],
  '0.0.7': peerArguments,
  'by the rules': (repository) => repository.slim() && plugin,
  ...(values.plans && {
    'by a plan': (repository, name) => repository.slim(path.join(values.plans, `${name}.json`)) && plugin,
  }),
};

const results = [];
for (const { name, text, tasks } of labelledFiles()) {
  if (names.length > 0 && !names.some((wanted) => name.includes(wanted))) continue;
  console.error(name);
  const bare = await runSession(createRepository(), tasks);
  const extra = {};
  for (const [setup, prepare] of Object.entries(SETUPS)) {
    const repository = createRepository(text);
    extra[setup] = (await runSession(repository, tasks, prepare(repository, name))).map(
      (tokens, at) => tokens - bare[at],
    );
  }
  results.push(extra);
}

const extra = (setup, at) => total(results, (result) => result[setup][at]);
printTable(
  ['Tokens above no file', 'First request', 'Third task', 'Eighth task'],
  Object.keys(SETUPS).map((setup) => [
    setup,
    ...[0, 1, 2].map(
      (at) => `${Math.round(extra(setup, at))} (${percent(extra(setup, at) / extra('original', at) - 1)})`,
    ),
  ]),
);
