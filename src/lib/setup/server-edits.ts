import { isObject } from '../base/values.js';
import type { JsonDocument } from '../disk/json-document.js';
import type { TomlDocument } from '../disk/toml-document.js';
import { asLaunch, commandLine, type Edit, SERVER_NAME as NAME, type Outcome, ownCommand, runsBin } from './wiring.js';

function decide(servers: [string, unknown][], wanted: object | undefined, bin: string): Outcome {
  const outcome = (action?: Edit['action']): Outcome => ({
    edits: action ? [{ action, what: `MCP server ${NAME}` }] : [],
    foreign: [],
  });
  const own = asLaunch(servers.find(([name]) => name === NAME)?.[1]);
  if (own && ownCommand(own) === 'mcp')
    return wanted ? outcome(runsBin(own, bin) ? undefined : 'update') : outcome('remove');
  if (!wanted) return outcome();

  const runsThrift = (server: unknown): boolean =>
    /thrift-memory|thrift\S* mcp/.test(commandLine(asLaunch(server) ?? { command: '' }));
  const other = servers.find(([name, server]) => name === NAME || runsThrift(server));
  return other ? { edits: [], foreign: [`the MCP server "${other[0]}"`] } : outcome('add');
}

/** Adds, repoints or (without `wanted`) removes Thrift's entry under `key`. */
export function reconcileJsonServer(
  document: JsonDocument,
  wanted: object | undefined,
  bin: string,
  key = 'mcpServers',
): Outcome {
  const outcome = decide(document.entries([key]), wanted, bin);
  const action = outcome.edits[0]?.action;
  if (action === 'add') document.set([key, NAME], wanted);
  const binAt = Array.isArray(document.get([key, NAME, 'command'])) ? ['command', 1] : ['args', 0];
  if (action === 'update') document.set([key, NAME, ...binAt], bin);
  if (action === 'remove') document.remove([key, NAME]);
  return outcome;
}

/** The same for Codex's `config.toml`. */
export function reconcileTomlServer(document: TomlDocument, wanted: object | undefined, bin: string): Outcome {
  const keys = ['mcp_servers', NAME];
  const servers = document.get(['mcp_servers']);
  const outcome = decide(isObject(servers) ? Object.entries(servers) : [], wanted, bin);
  const action = outcome.edits[0]?.action;
  if (action === 'add') document.addTable(keys, { ...wanted });
  if (action === 'remove') document.removeTable(keys);
  if (action === 'update') {
    const repoint = (args: string): string => args.replace(/(["']).*?thrift\.cjs\1/, () => JSON.stringify(bin));
    const isRepointed = (server: unknown): boolean => decide([[NAME, server]], wanted, bin).edits.length === 0;
    document.rewriteTable(keys, (table) => table.replace(/^\s*args\s*=.*/ms, repoint), isRepointed);
  }
  return outcome;
}
