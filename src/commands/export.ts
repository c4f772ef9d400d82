import path from 'node:path';
import { Args, Flags } from '@oclif/core';
import { ThriftCommand } from '../cli/command.js';
import { describeCounts, describeSkipped } from '../cli/transfer-report.js';
import { tagsFlag, workspaceFlags, workspaceFrom } from '../cli/workspace.js';
import { expandPath } from '../lib/disk/paths.js';
import { SCOPES } from '../lib/memory/store/record.js';
import { plural, printable } from '../lib/text/display.js';
import { type ExportReport, exportMemories } from '../lib/transfer/export.js';
import { EXPORT_FORMATS } from '../lib/transfer/export-formats.js';

export default class Export extends ThriftCommand {
  static override summary = 'Write stored memories as Markdown or JSONL.';
  static override description =
    "Takes this project's memories unless told otherwise. Export into .thrift and commit the file to share them: teammates recall from it without importing. Exporting again updates your own memories there and leaves theirs alone.";
  static override examples = [
    '<%= config.bin %> export .thrift',
    '<%= config.bin %> export ~/backup.jsonl --scope all',
    '<%= config.bin %> export --tag billing',
  ];
  static override args = {
    target: Args.string({ description: 'A file, or a folder for memories.md. Default: stdout.', ignoreStdin: true }),
  };
  static override flags = {
    output: Flags.string({ summary: 'The same as the argument.', char: 'o', aliases: ['out'], helpValue: 'PATH' }),
    format: Flags.option({ options: EXPORT_FORMATS })({ summary: "Default: by the file's name, else markdown." }),
    scope: Flags.option({ options: [...SCOPES, 'all'] as const })({ summary: 'Which memories. Default: project.' }),
    'agent-id': Flags.string({ summary: "Only this agent's memories.", helpValue: 'ID' }),
    'session-id': Flags.string({ summary: "Only this session's memories.", helpValue: 'ID' }),
    tag: tagsFlag({ summary: 'Only memories with any of these tags. Repeatable.' }),
    'allow-secret': Flags.boolean({ summary: 'Share a memory although it looks like a secret.' }),
    ...workspaceFlags,
  };

  async run(): Promise<ExportReport> {
    const { args, flags } = await this.parse(Export);
    if (args.target && flags.output) this.error('Name only one target.');
    const given = args.target || flags.output || '-';
    const report = exportMemories(workspaceFrom(flags), {
      target: given === '-' ? undefined : expandPath(given, process.env) + (/[\\/]$/.test(given) ? path.sep : ''),
      format: flags.format,
      scope: flags.scope,
      agentId: flags['agent-id'],
      sessionId: flags['session-id'],
      tags: flags.tag,
      allowSecret: flags['allow-secret'],
    });

    const memories = plural(report.memories, 'memory', 'memories');
    for (const line of describeSkipped(report.skipped)) this.notify(line);
    for (const warning of report.warnings) this.notify(`Warning: ${warning}`);
    if (report.path) this.print(`${report.path} holds ${memories}: ${describeCounts(report)}.`);
    // A redirected export must read back exactly.
    else if (!this.jsonEnabled()) process.stdout.write((process.stdout.isTTY ? printable : String)(report.text ?? ''));
    if (report.memories === 0)
      this.notify('That scope has no memory to export. Expired ones are left out; --scope all takes every scope.');
    return report;
  }
}
