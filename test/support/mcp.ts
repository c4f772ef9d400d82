import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { thriftBin } from './sandbox.js';

const open: Client[] = [];

/** The SDK's client on a spawned server. Close it with `closeMcpClients` after the test. */
export async function connectMcp(sandbox, { args = [thriftBin, 'mcp'], name = 'test', cwd = sandbox.project } = {}) {
  const client = new Client({ name, version: '1.0.0' });
  const env = Object.fromEntries(Object.entries<string>(sandbox.env).filter(([, value]) => value !== undefined));
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env, stderr: 'ignore' }));
  open.push(client);

  const call = async (tool, toolArgs = {}) => {
    const { content, isError } = await client.callTool({ name: tool, arguments: toolArgs });
    const blocks = (content as { text: string }[]).map(({ text }) => text);
    return { isError: isError === true, text: blocks[0], blocks };
  };
  const json = async (tool, toolArgs = {}) => {
    const { isError, text } = await call(tool, toolArgs);
    if (isError) throw new Error(text);
    return JSON.parse(text);
  };
  return { client, call, json };
}

export async function closeMcpClients() {
  await Promise.all(open.splice(0).map((client) => client.close()));
}
