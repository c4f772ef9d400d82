// What Thrift costs by being installed: its tools' names and schemas, and the plugin's descriptions.
import fs from 'node:fs';
import path from 'node:path';
import { packageRoot } from '../../base/package.js';
import { type Environment, sum } from '../../base/values.js';
import type { Client } from '../../clients/client.js';
import { countTokens } from '../../text/tokens.js';

/** Token counts that the build takes from the real definitions, which are too heavy for a hook to load. */
interface Overhead {
  /** By tool, without the prefix that a client puts before its name. */
  tools: Record<string, { name: number; schema: number }>;
  /** The lines about the plugin's commands and about its agents. */
  commands: number;
  agents: number;
}

export interface Installation {
  client: Client | undefined;
  env: Environment;
  /** The tools on offer. A hook cannot know, and takes it to be all of them. */
  tools?: readonly string[];
}

/** `mcp__thrift__` and `mcp__plugin_thrift-memory_thrift__`. */
const PREFIX_TOKENS = { plain: 6, plugin: 12 };

let overhead: Overhead | undefined;

function readOverhead(): Overhead {
  overhead ??= JSON.parse(fs.readFileSync(path.join(packageRoot(), 'dist', 'overhead.json'), 'utf8')) as Overhead;
  return overhead;
}

const isPlugin = ({ client, env }: Installation): boolean => !!client?.costs?.isPlugin?.(env);
const prefixTokens = (installation: Installation): number => PREFIX_TOKENS[isPlugin(installation) ? 'plugin' : 'plain'];

/** A call stays in the context like its result. */
export function callTokens(installation: Installation, tool: string, args: object): number {
  return prefixTokens(installation) + countTokens(`${tool}\n${JSON.stringify(args)}`);
}

/** Zero for a tool that is not Thrift's. */
export function schemaTokens(installation: Installation, tool: string): number {
  const { tools } = readOverhead();
  if (!Object.hasOwn(tools, tool)) return 0;
  const addedTokens = installation.client?.costs?.addedTokensPerSchema ?? 0;
  return prefixTokens(installation) + addedTokens + (tools[tool]?.schema ?? 0);
}

/** What every context starts with: the tokens of names and descriptions, and the tools whose schemas are sent at once. */
export function standingOf(installation: Installation): { tokens: number; loadedTools: string[] } {
  const { tools, commands, agents } = readOverhead();
  const offered = Object.entries(tools).filter(([tool]) => installation.tools?.includes(tool) ?? true);
  const pluginTokens = isPlugin(installation) ? commands + agents : 0;
  if (!installation.client?.costs?.defersSchemas?.(installation.env))
    return { tokens: pluginTokens, loadedTools: offered.map(([tool]) => tool) };
  return { tokens: pluginTokens + sum(offered, ([, { name }]) => prefixTokens(installation) + name), loadedTools: [] };
}

/** What the plugin adds to every request, with the schemas deferred as they are by default. */
export function pluginStandingTokens(): number {
  const { tools, commands, agents } = readOverhead();
  return sum(Object.values(tools), ({ name }) => PREFIX_TOKENS.plugin + name) + commands + agents;
}

/** The same in a client that is wired by `init` and sends every schema at once, and else the plugin's. */
export function standingTokensIn({ costs, setup }: Client): number {
  if (!setup || costs?.defersSchemas?.({})) return pluginStandingTokens();
  const addedTokens = PREFIX_TOKENS.plain + (costs?.addedTokensPerSchema ?? 0);
  return sum(Object.values(readOverhead().tools), ({ schema }) => addedTokens + schema);
}
