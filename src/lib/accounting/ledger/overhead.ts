// What Thrift costs by being installed: its tools' names and schemas, and the plugin's descriptions.
import fs from 'node:fs';
import path from 'node:path';
import { packageRoot } from '../../base/package.js';
import type { Environment } from '../../base/values.js';
import type { ClientId } from '../../clients/client.js';
import { countTokens } from '../../text/tokens.js';
import type { ContextLog } from './context-log.js';
import type { NetChange } from './net-change.js';

/** Token counts that the build takes from the real definitions, which are too heavy for a hook to load. */
interface Overhead {
  /** By tool, without the prefix that a client puts before its name. */
  tools: Record<string, { name: number; schema: number }>;
  /** The lines about the plugin's commands and about its agents. */
  commands: number;
  agents: number;
}

export interface Installation {
  client: ClientId | undefined;
  env: Environment;
  /** The tools on offer. A hook cannot know, and takes it to be all of them. */
  tools?: readonly string[];
}

/** `mcp__thrift__` and `mcp__plugin_thrift-memory_thrift__`. */
const PREFIX_TOKENS = { plain: 6, plugin: 12 };
/** Gemini CLI gives every tool a parameter of its own, `wait_for_previous`. */
const GEMINI_PARAMETER_TOKENS = 54;
const THRIFT_TOOL = /^mcp__(?:.*[_-])?thrift(?:[_-]memory)?__(\w+)$/;

let overhead: Overhead | undefined;

function readOverhead(): Overhead {
  overhead ??= JSON.parse(fs.readFileSync(path.join(packageRoot(), 'dist', 'overhead.json'), 'utf8')) as Overhead;
  return overhead;
}

const isPlugin = ({ client, env }: Installation): boolean => client === 'claude-code' && !!env.CLAUDE_PLUGIN_ROOT;
const prefixTokens = (installation: Installation): number => PREFIX_TOKENS[isPlugin(installation) ? 'plugin' : 'plain'];

/** Whether the client sends only a tool's name until the model asks for the rest. */
function defersSchemas({ client, env }: Installation): boolean {
  return client === 'codex' || (client === 'claude-code' && !/^(false|0)$/i.test(env.ENABLE_TOOL_SEARCH ?? ''));
}

/** The tool's own name, if Claude Code's name for it is one of Thrift's. */
export function thriftToolOf(clientName: string): string | undefined {
  return THRIFT_TOOL.exec(clientName)?.[1];
}

/** A call stays in the context like its result. */
export function callTokens(installation: Installation, tool: string, args: object): number {
  return prefixTokens(installation) + countTokens(`${tool}\n${JSON.stringify(args)}`);
}

/** A schema stays in the context once it is loaded, so it is charged once. */
export function chargeSchema(netChange: NetChange, log: ContextLog, installation: Installation, tool: string): void {
  const { tools } = readOverhead();
  if (!Object.hasOwn(tools, tool) || !log.isFirst(`schema:${tool}`)) return;
  const addedTokens = installation.client === 'gemini' ? GEMINI_PARAMETER_TOKENS : 0;
  netChange.charge('schemas', prefixTokens(installation) + addedTokens + (tools[tool]?.schema ?? 0));
}

export function chargeStanding(netChange: NetChange, log: ContextLog, installation: Installation): void {
  const { tools, commands, agents } = readOverhead();
  for (const [tool, { name }] of Object.entries(tools)) {
    if (installation.tools && !installation.tools.includes(tool)) continue;
    if (defersSchemas(installation)) netChange.charge('standing', prefixTokens(installation) + name);
    else chargeSchema(netChange, log, installation, tool);
  }
  if (isPlugin(installation)) netChange.charge('standing', commands + agents);
}
