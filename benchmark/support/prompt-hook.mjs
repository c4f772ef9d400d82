// The real prompt hook, as Claude Code's plugin calls it: in a running MCP server.
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { bareEnvironment, repositoryRoot } from './scratch.mjs';

const LABEL = 'UserPromptSubmit hook additional context: ';

/** `push` resolves to what the model gets, with the client's label. @param checkout a built one. */
export async function connect({ home, project }, checkout = repositoryRoot) {
  const env = { ...bareEnvironment(home), CLAUDE_PLUGIN_ROOT: path.join(checkout, 'plugins', 'thrift-memory') };
  const args = [path.join(checkout, 'bin', 'thrift.cjs'), 'mcp'];
  const client = new Client({ name: 'claude-code', version: '0' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: project, env }));
  async function push(prompt, session_id) {
    const fields = { hook: 'prompt-context', hook_event_name: 'UserPromptSubmit', session_id, cwd: project, prompt };
    const [{ text }] = (await client.callTool({ name: 'hook', arguments: fields })).content;
    const context = text && JSON.parse(text).hookSpecificOutput?.additionalContext;
    return context ? LABEL + context : '';
  }
  return { push, close: () => client.close() };
}
