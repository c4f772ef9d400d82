// Counts what Thrift's tools and plugin add to a request, for src/lib/accounting/ledger/overhead.ts.
import fs from 'node:fs';
import path from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { tsImport } from 'tsx/esm/api';
import { parse } from 'yaml';

const MCP = path.join('src', 'lib', 'mcp');
const PLUGIN = path.join('plugins', 'thrift-memory');

async function toolDefinitions() {
  const files = fs.readdirSync(MCP).filter((file) => file.endsWith('-tools.ts'));
  const modules = await Promise.all(files.map((file) => tsImport(`../../../src/lib/mcp/${file}`, import.meta.url)));
  // A group is a list of tools, or a function that makes one and uses its argument only when a tool is called.
  const groups = modules.flatMap(Object.values).map((group) => (typeof group === 'function' ? group() : group));
  return groups.flat().flatMap((tool) => tool?.definition ?? []);
}

/** Claude Code lists each in one line, unless only the user may invoke it. */
function listingTokens(kind) {
  const folder = path.join(PLUGIN, kind);
  const lines = (fs.existsSync(folder) ? fs.readdirSync(folder) : []).map((file) => {
    const fields = parse(fs.readFileSync(path.join(folder, file), 'utf8').split(/^---\s*$/m)[1]);
    const tools = kind === 'agents' ? ` (Tools: ${fields.tools ?? 'All tools'})` : '';
    const line = `- thrift-memory:${path.parse(file).name}: ${fields.description}${tools}\n`;
    return fields['disable-model-invocation'] ? '' : line;
  });
  return countTokens(lines.join(''));
}

export default async function buildOverhead() {
  const tools = (await toolDefinitions()).map(({ name, description, inputSchema }) => {
    const schema = JSON.stringify({ name, description, input_schema: inputSchema });
    return [name, { name: countTokens(`${name}\n`), schema: countTokens(schema) }];
  });
  const overhead = {
    tools: Object.fromEntries(tools),
    commands: listingTokens('commands'),
    agents: listingTokens('agents'),
  };
  fs.writeFileSync(path.join('dist', 'overhead.json'), JSON.stringify(overhead));
}
