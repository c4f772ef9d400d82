// The three MCP servers behind one interface: each is loaded with the same memories and driven by the SDK's client.
import fs from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { writeStore } from '../support/memories.mjs';
import { installOldThrift, installPeer } from '../support/peers.mjs';
import { bareEnvironment, scratchFolder, thriftBin } from '../support/scratch.mjs';

const CALL_TIMEOUT_MS = 600_000;

export function homeWith(records) {
  const home = scratchFolder();
  const cwd = path.join(home, 'project');
  fs.mkdirSync(cwd);
  writeStore(path.join(home, '.thrift', 'memories.jsonl'), records);
  return { home, cwd, env: bareEnvironment(home) };
}

async function connect(args, { cwd, env }) {
  const client = new Client({ name: 'benchmark', version: '1.0.0' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env, stderr: 'ignore' }));
  const call = async (name, toolArgs) => {
    const { content, isError } = await client.callTool({ name, arguments: toolArgs }, undefined, {
      timeout: CALL_TIMEOUT_MS,
    });
    if (isError) throw new Error(content[0].text);
    return content[0].text;
  };
  return { call, close: () => client.close() };
}

async function thriftLike(args, place) {
  const { call, close } = await connect(args, place);
  return {
    recall: (task) => call('recall', { agentId: 'dev', task, tokenBudget: 2000 }),
    write: (text) => call('remember', { scope: 'org', text }),
    close,
  };
}

export const startThrift = (place) => thriftLike([thriftBin, 'mcp'], place);

export const startOldThrift = (place) => thriftLike([installOldThrift().bins['thrift-memory']], place);

/** It searches for one substring, so it gets a task's longest word: its quickest honest query. */
export async function startMemoryServer(records) {
  const folder = installPeer('@modelcontextprotocol/server-memory', '2026.8.31');
  const home = scratchFolder();
  const file = path.join(home, 'memory.jsonl');
  const entityOf = (name, text) => ({ name, entityType: 'note', observations: [text] });
  fs.writeFileSync(
    file,
    records.map(({ id, text }) => JSON.stringify({ type: 'entity', ...entityOf(id, text) })).join('\n'),
  );
  const env = { ...bareEnvironment(home), MEMORY_FILE_PATH: file };
  const { call, close } = await connect([path.join(folder, 'dist', 'index.js')], { cwd: home, env });
  return {
    recall: (task) => call('search_nodes', { query: task.match(/\w+/g).sort((a, b) => b.length - a.length)[0] }),
    write: (text) => call('create_entities', { entities: [entityOf(crypto.randomUUID(), text)] }),
    close,
  };
}
