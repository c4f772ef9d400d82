import { isDeepStrictEqual } from 'node:util';
import { errorMessage } from '../base/errors.js';
import { lazyPackage } from '../base/package.js';
import { isObject } from '../base/values.js';
import { type JsonDocument, unusableConfig } from '../disk/json-document.js';
import { asLaunch, commandLine, type Edit, SERVER_NAME as NAME, type Outcome, ownCommand, runsBin } from './wiring.js';

const toml = lazyPackage<typeof import('smol-toml')>('smol-toml');

/** Our table and its subtables, each up to its last line that is not a comment, with the blank line before it. */
const TOML_TABLES =
  /(?:(?<![^\n])\r?\n)?^[ \t]*\[mcp_servers\.thrift(?:\.[^\]\n]+)?\].*(?:(?:\r?\n[ \t]*(?:#.*)?)*\r?\n[ \t]*[^\s#[].*)*(?:\r?\n)?/gm;

export interface TomlDocument {
  readonly file: string;
  text: string;
}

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

function readToml({ file, text }: TomlDocument): { servers: [string, unknown][]; others: unknown } {
  try {
    const { mcp_servers: table, ...settings } = toml().parse(text, { integersAsBigInt: 'asNeeded' });
    const servers = isObject(table) ? Object.entries(table) : [];
    return { servers, others: [settings, servers.filter(([name]) => name !== NAME)] };
  } catch (error) {
    const { line } = error as { line?: number };
    throw unusableConfig(
      file,
      `it is not valid TOML (${errorMessage(error)
        .split('\n')[0]
        ?.replace(/^.*?: /, '')} on line ${line})`,
    );
  }
}

function editToml(text: string, action: Edit['action'], wanted: object | undefined, bin: string): string {
  if (action === 'remove') return text.replace(TOML_TABLES, '');
  if (action === 'update') {
    const repoint = (table: string): string => table.replace(/(["']).*?thrift\.cjs\1/, () => JSON.stringify(bin));
    return text.replace(TOML_TABLES, (table) => table.replace(/^\s*args\s*=.*/ms, repoint));
  }
  const gap = text === '' ? '' : '\n';
  return `${text}${gap}[mcp_servers.${NAME}]\n${toml()
    .stringify({ ...wanted })
    .trim()}\n`;
}

/** The same for Codex's `config.toml`. No TOML library keeps comments, so the text is edited and then checked. */
export function reconcileTomlServer(document: TomlDocument, wanted: object | undefined, bin: string): Outcome {
  const before = readToml(document);
  const outcome = decide(before.servers, wanted, bin);
  const action = outcome.edits[0]?.action;
  if (!action) return outcome;

  const text = editToml(document.text, action, wanted, bin);
  const isSound = (): boolean => {
    try {
      const after = readToml({ file: document.file, text });
      return isDeepStrictEqual(after.others, before.others) && decide(after.servers, wanted, bin).edits.length === 0;
    } catch {
      return false;
    }
  };
  if (!isSound()) throw unusableConfig(document.file, 'its servers are not written as [mcp_servers.NAME] tables');
  document.text = text;
  return outcome;
}
