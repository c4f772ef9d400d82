// An `mcp_tool` hook sends only the fields that it names. `payloadFrom` in hooks.ts reads them.

const named = (...fields: string[]): Record<string, string> => Object.fromEntries(fields.map((name) => [name, name]));

const COMMON = named('hook_event_name', 'session_id', 'transcript_path', 'cwd', 'agent_id', 'agent_type');
const TOOL = { ...COMMON, ...named('tool_name', 'tool_use_id', 'tool_input') };

/** No server is up at a session's start. A result is not sent whole, since it may hold a picture or a PDF. */
const FIELDS: Record<string, Record<string, string>> = {
  UserPromptSubmit: { ...COMMON, ...named('prompt') },
  PreToolUse: TOOL,
  PostToolUse: {
    ...TOOL,
    content: 'tool_response.file.content',
    stdout: 'tool_response.stdout',
    matches: 'tool_response.matches',
  },
};

export function servedHook(event: string, hook: string, server: string): object | undefined {
  const fields = Object.entries(FIELDS[event] ?? {}).map(([name, field]) => [name, `\${${field}}`]);
  if (fields.length === 0) return undefined;
  return { type: 'mcp_tool', server, tool: 'hook', timeout: 10, input: { hook, ...Object.fromEntries(fields) } };
}
