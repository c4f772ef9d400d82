import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  ListToolsRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { callTokens } from '../accounting/ledger/overhead.js';
import { errorMessage, ThriftError } from '../base/errors.js';
import { packageVersion } from '../base/package.js';
import { type Environment, sum } from '../base/values.js';
import type { Client } from '../clients/client.js';
import { CLIENTS } from '../clients/registry.js';
import { refuseIfOff, type Workspace } from '../memory/workspace.js';
import { printable } from '../text/display.js';
import { countTokens } from '../text/tokens.js';
import { limitMessages, MAX_MESSAGE_MIB } from './message-limit.js';
import { callerFrom, ServerLedger } from './server-ledger.js';
import type { CallContext, Tool } from './tool.js';

/** The notebook's readers write their own meter rows, as they do for the shell. */
const CHARGE_THEIR_OWN_REPLIES = ['memory_read', 'memory_search'];

export interface McpOptions {
  workspace: Workspace;
  tools: readonly Tool[];
  defaultBudgetTokens: number;
  /** Where the client was started. Without it, no file counts as already loaded. */
  place?: { cwd: string; env: Environment };
  /** Answers the tool `hook`, which only the client's own hooks call. It is not listed, so it costs no tokens. */
  serveHook?(client: Client | undefined, args: Record<string, unknown>): string;
}

const warned = new Set<string>();

function warn(message: string): void {
  if (!warned.has(message)) process.stderr.write(`${printable(message)}\n`);
  warned.add(message);
}

function orWarn(bookkeeping: () => void): void {
  try {
    bookkeeping();
  } catch (error) {
    warn(`The receipt was not saved. ${errorMessage(error)}`);
  }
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
    refuseIfOff(context.workspace);
    return { content: tool.call(context, args).map((text) => ({ type: 'text', text })) };
  } catch (error) {
    if (!(error instanceof ThriftError)) context.warn(String((error as Error).stack));
    return { isError: true, content: [{ type: 'text', text: errorMessage(error) }] };
  }
}

function answer(
  options: McpOptions,
  ledger: ServerLedger,
  name: string,
  given: Record<string, unknown>,
): CallToolResult {
  const { thriftCaller, ...args } = given;
  const caller = callerFrom(thriftCaller);
  const account = ledger.open(caller, name);
  const { contextId, state, netChange } = account;
  const post = (): void => orWarn(() => ledger.post(account, caller?.agentId));
  const context: CallContext = {
    workspace: { ...options.workspace, meter: (row) => netChange.attach(row) },
    defaultBudgetTokens: options.defaultBudgetTokens,
    contextId,
    caller,
    place: options.place,
    clientId: ledger.installation.client?.id,
    loadedFiles: (agentId) => ledger.loadedFiles(account, agentId),
    hold: (held) => state.file && state.add({ held }),
    warn,
  };

  netChange.charge('tool', callTokens(ledger.installation, name, args));
  const chargesItself = CHARGE_THEIR_OWN_REPLIES.includes(name);
  if (chargesItself) post();
  const result = callTool(options.tools, context, name, args);
  if (result.isError || !chargesItself) {
    netChange.charge(
      'tool',
      sum(result.content, (block) => countTokens(block.type === 'text' ? block.text : '')),
    );
  }
  post();
  return result;
}

/** Resolves once connected. Nothing else keeps the process alive, so it ends when stdin closes. */
export async function serveOverStdio(options: McpOptions): Promise<void> {
  const { tools, workspace, place } = options;
  // The low-level server, because McpServer adds schema boilerplate that the user would pay for.
  const server = new Server({ name: 'thrift-memory', version: packageVersion() }, { capabilities: { tools: {} } });
  const clientOf = (): Client | undefined =>
    CLIENTS.find(({ handshake }) => handshake.test(server.getClientVersion()?.name ?? ''));
  const ledger = new ServerLedger(workspace, clientOf, place);

  server.setRequestHandler(ListToolsRequestSchema, () => {
    ledger.offered = tools.map(({ definition }) => definition.name);
    return { tools: tools.map(({ definition }) => definition) };
  });
  server.setRequestHandler(CallToolRequestSchema, ({ params: { name, arguments: args = {} } }) =>
    name === 'hook' && options.serveHook
      ? { content: [{ type: 'text', text: options.serveHook(clientOf(), args) }] }
      : answer(options, ledger, name, args),
  );
  if (place) {
    process.once('exit', () => orWarn(() => ledger.close()));
    // Clients end a server with a signal, which would skip the handler above.
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit());
  }
  const messages = limitMessages((id) => {
    const message = `The message is over the limit of ${MAX_MESSAGE_MIB} MiB, so it was skipped. Send less.`;
    warn(message);
    if (id !== undefined) transport.send({ jsonrpc: '2.0', id, error: { code: ErrorCode.InvalidRequest, message } });
  });
  const transport = new StdioServerTransport(process.stdin.pipe(messages));
  await server.connect(transport);
}
