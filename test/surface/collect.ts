// Observes, from the built product, every name that another program could depend on.
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { claudeTalk } from '../carry/talk.js';
import { connectMcp } from '../support/mcp.js';
import { createSandbox, fixturePath, repositoryRoot } from '../support/sandbox.js';
import { Session } from '../tune/sessions.js';
import { Conversation, words } from '../usage/conversation.js';

const readJson = (name) => JSON.parse(fs.readFileSync(path.join(repositoryRoot, name), 'utf8'));

/** The paths of a JSON value's fields, such as `memories[].id`. */
function fieldsOf(value, prefix = '') {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, `${prefix}[]`));
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, field]) => [`${prefix}.${key}`, ...fieldsOf(field, `${prefix}.${key}`)]);
}

function exampleSandbox() {
  const sandbox = createSandbox({
    'CLAUDE.md': fs.readFileSync(path.join(repositoryRoot, 'bin', 'dev', 'example', 'instructions.txt')),
    'memory/notes.md': '- The office is closed on Fridays.\n',
  });
  fs.cpSync(fixturePath('thrift-memory-0.0.7'), sandbox.thriftHome, { recursive: true });
  return sandbox;
}

async function library() {
  const exported = await import('../../dist/index.js');
  const declarations = fs.readFileSync(path.join(repositoryRoot, 'dist', 'types', 'index.d.ts'), 'utf8');
  const names = [...declarations.matchAll(/\{([^}]*)\}/g)].flatMap(([, list]) => list.match(/[A-Z]\w+/g));
  const members = Object.entries(exported).flatMap(([name, type]) => {
    const file = new RegExp(`\\b${name}\\b[^']*'(.*)\\.js'`).exec(declarations)[1];
    const declared = fs.readFileSync(path.join(repositoryRoot, 'dist', 'types', `${file}.d.ts`), 'utf8');
    const isPublic = (member) => member !== 'constructor' && new RegExp(`^ +(get )?${member}\\(`, 'm').test(declared);
    return Object.getOwnPropertyNames(type.prototype)
      .filter(isPublic)
      .map((member) => `${name}.${member}`);
  });
  return [...names, ...members];
}

function commands() {
  const perCommand = Object.values<{ id; flags }>(readJson('oclif.manifest.json').commands).map(({ id, flags }) => {
    return [`command ${id.replaceAll(':', ' ')}`, Object.keys(flags).map((flag) => `--${flag}`)];
  });
  return { bins: Object.keys(readJson('package.json').bin), ...Object.fromEntries(perCommand) };
}

const REPORTS = [
  ['audit'],
  ['usage', '--all'],
  ['remember', 'Refunds need approval.', '--tag=a', '--cues=b'],
  ['recall', 'refund an invoice'],
  ['search', 'invoice'],
  ['import', 'memory'],
  ['export', 'out.jsonl'],
  ['slim'],
  ['check', '--max-tokens=9000', '--max-standing-tokens=9000', '--history'],
  ['notebook append', 'A note.'],
  ['notebook read'],
  ['notebook search', 'note'],
  ['notebook write', 'Another note.'],
  ['panel summary'],
  ['panel agents'],
  ['panel projects'],
  ['panel memories'],
  ['forget', '675f7a1e'],
  ['review'],
  ['off'],
  ['on'],
  ['compact'],
  ['sync', '../memories.git'],
  ['init', '--dry-run'],
  ['doctor'],
  ['unload'],
  ['handoff', '--next'],
  ['tune', '--apply', '--yes'],
];

async function reports() {
  const sandbox = exampleSandbox();
  new Conversation(sandbox)
    .call('Bash', { command: 'ls' }, words(9000))
    .call('Read', { file_path: 'a' }, words(9000))
    .reply()
    .save();
  new Session(sandbox).work(200).save('long');
  claudeTalk(sandbox).type('Add refunds.').call('Edit', { file_path: 'a' }).reply('Done.');
  sandbox.git(['init', '--bare', '../memories.git']);
  const found = {};
  for (const [command, ...args] of REPORTS) {
    const { stdout } = await sandbox.run([...command.split(' '), ...args, '--json']);
    found[`json ${command}`] = fieldsOf(JSON.parse(stdout));
  }
  return found;
}

async function mcpTools() {
  const mcp = await connectMcp(exampleSandbox());
  const { tools } = await mcp.client.listTools();
  return {
    ...Object.fromEntries(tools.map(({ name, inputSchema }) => [`mcp ${name}`, Object.keys(inputSchema.properties)])),
    'mcp recall reply': fieldsOf(await mcp.json('recall', { task: 'invoice' })),
  };
}

async function dashboard() {
  const server = exampleSandbox().start(['panel', 'serve', '--port', '0']);
  try {
    const [url] = /http:\S+/.exec(String(await once(server.stdout, 'data')));
    return fieldsOf(await (await fetch(new URL('/api/dashboard', url))).json());
  } finally {
    server.kill();
  }
}

/** Sorted names by group. */
export async function collectSurface() {
  const [exports, json, mcp, route] = await Promise.all([library(), reports(), mcpTools(), dashboard()]);
  const groups = { exports, ...commands(), ...json, ...mcp, 'GET /api/dashboard': route };
  const sorted = Object.keys(groups).sort();
  return Object.fromEntries(sorted.map((group) => [group, [...new Set<string>(groups[group])].sort()]));
}
