import type { Tool as ToolDefinition } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { ThriftError } from '../base/errors.js';
import { parseJsonObject } from '../base/values.js';
import type { Place } from '../clients/client.js';
import type { Workspace } from '../memory/workspace.js';
import type { McpCaller } from './server-ledger.js';

/** What a tool knows about the conversation that called it. */
export interface CallContext {
  workspace: Workspace;
  defaultBudgetTokens: number;
  /** Real paths of the instruction files that the calling client has loaded. */
  loadedFiles(agentId: string | undefined): string[];
  contextId: string;
  /** Who is calling, where a tool hook has said so. */
  caller?: McpCaller;
  /** Where the calling client was started, and its id. */
  place?: Place;
  clientId?: string;
  /** Notes text that the context now holds, so that no hook pushes it again. */
  hold(fingerprints: string[]): void;
  /** Tells the user, through the server's log, what the model need not read. */
  warn(message: string): void;
}

export interface Tool {
  definition: ToolDefinition;
  /** Returns the reply's text blocks. Throws a ThriftError for the agent to act on. */
  call(context: CallContext, args: Record<string, unknown>): string[];
}

interface ToolSpec<Shape extends z.ZodRawShape> {
  name: string;
  description: string;
  /** What a call does to stored text. Clients decide by it whether to ask the user first. */
  effect: 'reads' | 'adds' | 'deletes';
  input: Shape;
  /** Accepted but not advertised: every word of a definition is paid for in the context. */
  unlisted?: readonly (keyof Shape)[];
  run(context: CallContext, args: z.infer<z.ZodObject<Shape>>): string | string[];
}

/** Advertised as an integer, but checked by the library, whose error says more. Models also send numbers as text. */
export const countArgument = z.unknown().meta({ type: 'integer' });

function describeIssues(tool: string, error: z.ZodError): string {
  const faults = error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
  return `Bad arguments for ${tool}. ${faults.join('; ')}. Correct them and call again.`;
}

/** Models and clients send `"true"` for `true`, and a list as its JSON or as its only item. */
function readingsOf(text: string): unknown[] {
  const trimmed = text.trim();
  const json = parseJsonObject(`{"value":${/^(true|false)$/i.test(trimmed) ? trimmed.toLowerCase() : trimmed}}`);
  // A list that does not parse is a mistake to report, and no item.
  return [json?.value, ...(trimmed.startsWith('[') ? [] : [trimmed === '' ? [] : [text]])].filter((it) => it != null);
}

/** Text is read as something else only where the argument cannot be text. */
function asMeant(schema: z.core.$ZodType | undefined, value: unknown): unknown {
  if (typeof value !== 'string' || !schema || z.safeParse(schema, value).success) return value;
  return readingsOf(value).find((reading) => z.safeParse(schema, reading).success) ?? value;
}

export function defineTool<Shape extends z.ZodRawShape>({
  name,
  description,
  effect,
  input,
  unlisted = [],
  run,
}: ToolSpec<Shape>): Tool {
  const listed = Object.fromEntries(Object.entries(input).filter(([key]) => !unlisted.includes(key)));
  const { properties, required } = z.toJSONSchema(z.object(listed), { io: 'input' });
  const schema = z.object(input);
  return {
    definition: {
      name,
      description,
      inputSchema: { type: 'object', properties: properties as Record<string, object>, required },
      annotations: { readOnlyHint: effect === 'reads', destructiveHint: effect === 'deletes', openWorldHint: false },
    },
    call(context, args) {
      // Some models send null for an argument they mean to leave out.
      const given = Object.entries(args).filter(([key, value]) => value !== null && Object.hasOwn(input, key));
      const parsed = schema.safeParse(
        Object.fromEntries(given.map(([key, value]) => [key, asMeant(input[key], value)])),
      );
      if (!parsed.success) throw new ThriftError('invalid_arguments', describeIssues(name, parsed.error));
      return [run(context, parsed.data)].flat();
    },
  };
}
