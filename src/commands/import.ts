import { Args, Flags } from '@oclif/core';
import { ThriftCommand } from '../cli/command.js';
import { progressReporter } from '../cli/progress.js';
import { describeImport } from '../cli/transfer-report.js';
import { tagsFlag, workspaceFlags, workspaceFrom } from '../cli/workspace.js';
import { expandPath } from '../lib/disk/paths.js';
import { requireAutoMemoryFolder } from '../lib/transfer/auto-memory.js';
import { importMemories } from '../lib/transfer/import.js';
import type { ImportReport } from '../lib/transfer/tally.js';

export default class Import extends ThriftCommand {
  static override summary = 'Store the memories in a file or folder.';
  static override description =
    "Reads Markdown, a Thrift log or export, the file of the official MCP memory server, or Claude Code's auto-memory. Running it again adds nothing; after an edit it updates. What you have forgotten does not come back.";
  static override examples = [
    '<%= config.bin %> import docs/decisions --scope project --dry-run',
    '<%= config.bin %> import --source ./memory --scope agent',
    '<%= config.bin %> import --auto-memory',
  ];
  static override args = {
    source: Args.string({ description: 'A file or folder. Default: ./memory.', ignoreStdin: true }),
  };
  static override flags = {
    source: Flags.string({ summary: 'The same as the argument.', helpValue: 'PATH' }),
    'auto-memory': Flags.boolean({ summary: "Import Claude Code's own notes on this project.", exclusive: ['source'] }),
    scope: Flags.option({ options: ['project', 'org', 'agent'] as const })({
      summary: 'Who sees them. Default: their own scope; project for auto-memory; else org.',
    }),
    'agent-id': Flags.string({
      summary: 'Give them all to this agent, whatever the files are called.',
      helpValue: 'ID',
    }),
    tag: tagsFlag({ summary: 'A label to add to each. Repeatable.' }),
    'dry-run': Flags.boolean({ summary: 'Only show what would change.' }),
    clear: Flags.boolean({ summary: 'Empty the whole store first, keeping a backup.' }),
    'allow-secret': Flags.boolean({ summary: 'Import text although it looks like a secret.' }),
    ...workspaceFlags,
  };

  async run(): Promise<ImportReport> {
    const { args, flags } = await this.parse(Import);
    if (args.source && (flags.source || flags['auto-memory'])) this.error('Name only one source.');
    const workspace = workspaceFrom(flags);
    const report = importMemories(workspace, {
      source: flags['auto-memory']
        ? requireAutoMemoryFolder({ cwd: workspace.project()?.path ?? process.cwd(), env: process.env })
        : expandPath(args.source || flags.source || 'memory', process.env),
      scope: flags.scope,
      defaultScope: flags['auto-memory'] ? 'project' : undefined,
      agentId: flags['agent-id'],
      tags: flags.tag,
      dryRun: flags['dry-run'],
      clear: flags.clear,
      allowSecret: flags['allow-secret'],
      onProgress: progressReporter('Importing'),
    });

    for (const line of describeImport(report)) this.print(line);
    if (!flags.scope && report.scopes.includes('org') && report.files.some(({ format }) => format === 'markdown')) {
      this.notify('Scope org is recalled in every project. --scope project keeps an import to this one.');
    }
    return report;
  }
}
