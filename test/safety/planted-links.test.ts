import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { PAGE_ROUTES } from '../../src/lib/panel/server/page-routes.js';
import { sessionIn } from '../hooks/session.js';
import { startServer } from '../panel/serving.js';
import { closeMcpClients, connectMcp } from '../support/mcp.js';
import { hookNames, repositoryRoot } from '../support/sandbox.js';
import { filesBelow, MARKER, plantedSandbox } from './planted.js';

const TASK = 'fix an invoice bug in the invoice pipeline';
const manifest = JSON.parse(fs.readFileSync(path.join(repositoryRoot, 'oclif.manifest.json'), 'utf8'));
const SERVERS = ['mcp', 'proxy', 'panel:serve'];

/** A command that is not here runs without arguments, so that a new one is tried too. Those that undo come last. */
const ARGUMENTS = {
  audit: [['--json', '--all'], ['--all'], ['--markdown']],
  check: [
    ['--all', '--json', '--history', '--max-standing-tokens=9'],
    ['--base=HEAD'],
    ['--history', '--file=CLAUDE.md'],
  ],
  recall: [[TASK, '--agent-id=qa', '--json']],
  search: [['invoice', '--json']],
  remember: [['Invoices in docs/imported.md are yearly.']],
  forget: [['--all', '--yes'], ['abcd1234']],
  import: [[], ['.thrift'], ['.thrift/memories.md'], ['MEMORY.md'], ['.'], ['--auto-memory']],
  export: [['.thrift'], ['MEMORY.md'], ['docs/new.md']],
  'notebook:read': [['--agent=qa']],
  'notebook:search': [['invoice', '--agent=qa']],
  'notebook:append': [['A note.', '--agent=qa']],
  'notebook:write': [['A note.', '--agent=qa']],
  init: [['--yes'], ['--undo', '--yes']],
  tune: [[], ['--apply', '--yes'], ['--undo']],
  unload: [[], ['--apply', '--yes'], ['--undo']],
  slim: [
    [],
    ['--brief'],
    ['--apply', '--native=claude-code'],
    ['pkg/CLAUDE.md', '--apply'],
    ['--all', '--apply'],
    ['--undo'],
  ],
  handoff: [[], ['--list']],
  off: [],
};
const COMMAND_LINES = [
  ...new Set([...Object.keys(manifest.commands).filter((id) => !(id in ARGUMENTS)), ...Object.keys(ARGUMENTS)]),
]
  .filter((id) => id in manifest.commands && !SERVERS.includes(id) && !hookNames.includes(id))
  .flatMap((id) => (ARGUMENTS[id] ?? [[]]).map((args) => [...id.split(':'), ...args]))
  .concat([['off']]);

async function runHooks(box, judge) {
  const session = sessionIn(box);
  await judge('session start', session.start());
  await judge('sub-agent start', session.startAgent('qa'));
  await judge('prompt', session.prompt(TASK));
  await judge('read', session.read('db/a.sql'));
  await judge('read in a package', session.read('pkg/a.ts'));
  await judge('read of a topic', session.read('.thrift/topics/deploys.md'));
  await judge('before a command', session.tool('PreToolUse', 'Bash', { command: 'touch deployed' }));
  await judge('after a command', session.command('cat .thrift/topics/money.md db/a.sql && git commit'));
  await judge('delegation', session.tool('PreToolUse', 'Agent', { prompt: TASK, subagent_type: 'qa' }));
  for (const name of hookNames) await judge(name, session.call(name, 'pre-compact.auto'));
  await judge('context watch', session.call('context-watch', 'user-prompt-submit'));
  await judge('after compaction', session.start('compact'));
}

async function runServers(box, judge) {
  const mcp = await connectMcp(box, { name: 'claude-code' });
  const args = { task: TASK, query: 'invoice', agentId: 'qa', agent: 'qa', text: 'A fact.', content: 'A note.' };
  for (const { name } of (await mcp.client.listTools()).tools) await judge(`tool ${name}`, mcp.call(name, args));

  const server = await startServer(box);
  try {
    for (const route of [
      '/api/dashboard',
      ...PAGE_ROUTES.flatMap(([method, route]) => (method === 'GET' ? route : [])),
    ]) {
      await judge(route, (await fetch(new URL(route, server.url))).text());
    }
  } finally {
    await server.stop();
  }
}

const firstSteps = (name, count) =>
  name.split('/').length > count ? name.split('/').slice(0, count).join('/') : undefined;
/** With these in place, Thrift goes on to the files that they name. */
const SIGNPOSTS = ['CLAUDE.md', '.claude/CLAUDE.md', '.thrift/slim.json'];
const butSignposts = (name) => (SIGNPOSTS.includes(name) ? undefined : name);

const LAYOUTS = {
  'every file': [(name) => name, '../outside'],
  'every file that another names, into .git': [butSignposts, '.git/hidden'],
  'every folder at the top': [(name) => firstSteps(name, 1), '../outside'],
  'every folder below those': [(name) => firstSteps(name, 2), '../outside'],
};

describe('links in a repository', () => {
  afterEach(closeMcpClients);

  for (const [title, [linkFor, hideout]] of Object.entries(LAYOUTS)) {
    it(`lead no command, hook or server out of it: ${title}`, async () => {
      const box = await plantedSandbox(linkFor, hideout);
      const faults = [];
      const judge = async (what, outcome) => {
        const said = JSON.stringify(await outcome);
        if (said.includes(MARKER)) faults.push(`${what} shows the marker`);
        if (said.includes('hit a bug')) faults.push(`${what} crashed: ${said}`);
        faults.push(...box.touched().map((file) => `${what} touched ${file}`));
      };
      await runHooks(box, judge);
      await runServers(box, judge);
      for (const args of COMMAND_LINES) await judge(args.join(' '), box.run(args));

      const copies = filesBelow(box.home).filter((file) => fs.readFileSync(file).includes(MARKER));
      expect([...faults, ...copies]).to.deep.equal([]);
    });
  }

  it('are followed while they stay inside it', async () => {
    const box = await plantedSandbox(butSignposts, 'kept');
    const session = sessionIn(box);
    expect(await session.prompt(TASK)).to.include(MARKER);
    expect((await session.tool('PreToolUse', 'Bash', { command: 'touch deployed' })).stdout).to.include(MARKER);
    for (const args of [
      ['audit', '--json', '--all'],
      ['recall', TASK],
      ['import', 'memory', '--json'],
    ]) {
      expect((await box.run(args)).stderr).to.not.include('does not follow');
    }
    expect((await box.run(['audit', '--json', '--all'])).stdout).to.include(MARKER);
    expect((await box.run(['recall', TASK])).stdout).to.include(MARKER);
  });
});
