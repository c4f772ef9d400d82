import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, type CallToolResult, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { errorMessage, ThriftError } from '../base/errors.js';
import { packageVersion } from '../base/package.js';
import type { Environment } from '../base/values.js';
import { type ClientId, filesLoadedAtStart } from '../clients/loaded.js';
import type { Workspace } from '../memory/workspace.js';
import { printable } from '../text/display.js';
import type { CallContext, Tool } from './tool.js';

/** By the name each client gives in its handshake. */
const CLIENT_NAMES: readonly [RegExp, ClientId][] = [
  [/claude[- ]code/i, 'claude-code'],
  [/codex/i, 'codex'],
  [/gemini/i, 'gemini'],
  [/cursor/i, 'cursor'],
  [/windsurf|codeium/i, 'windsurf'],
  [/cline/i, 'cline'],
  [/copilot|visual studio code/i, 'copilot'],
];

export interface McpOptions {
  workspace: Workspace;
  tools: readonly Tool[];
  defaultBudgetTokens: number;
  /** Where the client was started. Without it, no file counts as already loaded. */
  place?: { cwd: string; env: Environment };
}

function callContext(server: Server, { workspace, defaultBudgetTokens, place }: McpOptions): CallContext {
  const warned = new Set<string>();
  return {
    workspace,
    defaultBudgetTokens,
    contextId: `mcp:${crypto.randomUUID()}`,
    loadedFiles() {
      const client = CLIENT_NAMES.find(([name]) => name.test(server.getClientVersion()?.name ?? ''))?.[1];
      return client && place ? filesLoadedAtStart(client, place) : [];
    },
    warn(message) {
      if (!warned.has(message)) process.stderr.write(`${printable(message)}\n`);
      warned.add(message);
    },
  };
}

function callTool(
  tools: readonly Tool[],
  context: CallContext,
  name: string,
  args: Record<string, unknown>,
): CallToolResult {
  try {
    const tool = tools.find(({ definition }) => definition.name === name);
    const offered = tools.map(({ definition }) => definition.name).join(', ');
    if (!tool)
      throw new ThriftError('unknown_tool', `There is no tool ${JSON.stringify(name)}. Use one of: ${offered}.`);
    return { content: tool.call(context, args).map((text) => ({ type: 'text', text })) };
  } catch (error) {
    if (!(error instanceof ThriftError)) context.warn(String((error as Error).stack));
    return { isError: true, content: [{ type: 'text', text: errorMessage(error) }] };
  }
}

/** Resolves once connected. Nothing else keeps the process alive, so it ends when stdin closes. */
export async function serveOverStdio(options: McpOptions): Promise<void> {
  const { tools } = options;
  // The low-level server, because McpServer adds schema boilerplate that the user would pay for.
  const server = new Server({ name: 'thrift-memory', version: packageVersion() }, { capabilities: { tools: {} } });
  const context = callContext(server, options);
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: tools.map(({ definition }) => definition) }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) =>
    callTool(tools, context, params.name, params.arguments ?? {}),
  );
  await server.connect(new StdioServerTransport());
}
