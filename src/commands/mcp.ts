import { Flags } from '@oclif/core';
import { ThriftCommand } from '../cli/command.js';
import { countFlag } from '../cli/flags.js';
import { notebookPlaceFrom } from '../cli/notebook.js';
import { workspaceFlags, workspaceFrom } from '../cli/workspace.js';
import { DEFAULT_BUDGET_TOKENS } from '../lib/memory/recall/request.js';

export default class Mcp extends ThriftCommand {
  static override enableJsonFlag = false;
  static override summary = 'Serve the memory and notebook tools to an MCP client over stdio.';
  static override description = 'Clients start this themselves; "thrift init" sets that up. It ends when stdin closes.';
  static override examples = [
    '<%= config.bin %> mcp',
    '<%= config.bin %> mcp --tools notebook',
    '<%= config.bin %> mcp --default-budget 800 --file-root ~/code/shop',
  ];
  static override flags = {
    'default-budget': countFlag({
      summary: 'The budget of a recall that names none.',
      default: DEFAULT_BUDGET_TOKENS,
      env: 'THRIFT_DEFAULT_BUDGET',
    }),
    tools: Flags.string({
      summary: 'Which group of tools to offer. Each definition costs tokens.',
      options: ['all', 'memory', 'notebook'],
      default: 'all',
    }),
    ...workspaceFlags,
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(Mcp);
    const [{ serveOverStdio }, { MEMORY_TOOLS }, { notebookTools }, { hookServer }] = await Promise.all([
      import('../lib/mcp/server.js'),
      import('../lib/mcp/memory-tools.js'),
      import('../lib/mcp/notebook-tools.js'),
      import('../lib/hooks/served.js'),
    ]);
    const place = { cwd: process.cwd(), env: process.env };
    await serveOverStdio({
      workspace: workspaceFrom(flags),
      tools: [
        ...(flags.tools === 'notebook' ? [] : MEMORY_TOOLS),
        ...(flags.tools === 'memory' ? [] : notebookTools(notebookPlaceFrom(flags))),
      ],
      defaultBudgetTokens: flags['default-budget'],
      place,
      serveHook: hookServer(this.argv, place),
    });
  }
}
