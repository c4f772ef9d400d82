// An MCP server with instructions and a number of tools: node offering-server.mjs NAME TOOLS
import readline from 'node:readline';

const [name, count] = process.argv.slice(2);
const tools = Array.from({ length: Number(count) }, (_, at) => ({
  name: `find_record_${at}`,
  description: `Finds the records of kind ${at} in ${name}, and returns their fields with the newest first.`,
  inputSchema: {
    type: 'object',
    properties: { query: { type: 'string', description: 'Words to look for.' }, limit: { type: 'number' } },
  },
  annotations: { readOnlyHint: true },
}));
const instructions = `Use ${name} for questions about records.\n${'Search before you change anything. '.repeat(20)}`;
const RESULTS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name, version: '1' },
    instructions,
  }),
  'tools/list': () => ({ tools }),
  'tools/call': () => ({ content: [{ type: 'text', text: 'No records.' }] }),
};

for await (const line of readline.createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const result = RESULTS[method]?.(params);
  const answer = result ? { result } : { error: { code: -32601, message: 'Unknown method' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}
