import { Flags } from '@oclif/core';
import { ThriftCommand } from '../cli/command.js';
import { progressReporter } from '../cli/progress.js';
import { GROUPINGS, renderUsage } from '../cli/usage/terminal.js';
import { requireFolder } from '../lib/audit/audit.js';
import type { UsageReport } from '../lib/bill/usage/report.js';
import { readUsage } from '../lib/bill/usage/usage.js';
import { clientsWith } from '../lib/clients/registry.js';
import { requireDay } from '../lib/conversations/days.js';
import { realPath } from '../lib/disk/files.js';
import { expandPath, userHome } from '../lib/disk/paths.js';

export default class Usage extends ThriftCommand {
  static override summary = 'Show where the money went, and the three changes that would save most.';
  static override description =
    'Reads the local transcripts of Claude Code, Codex and Gemini CLI, and gives each billed token to what put it in the context. It needs no set-up, stores no text and sends nothing.';
  static override examples = [
    '<%= config.bin %> usage',
    '<%= config.bin %> usage --all --since 30d --by project',
    '<%= config.bin %> usage --since 2026-12-01 --by day --by model',
  ];
  static override flags = {
    all: Flags.boolean({ summary: 'Every project, not just this one.', exclusive: ['path'] }),
    path: Flags.string({ summary: "The project's folder. Default: this one.", helpValue: 'DIR' }),
    since: Flags.string({ summary: 'Only from this day on: a date, or a span such as 7d or 2w.', helpValue: 'DAY' }),
    by: Flags.option({ options: GROUPINGS, multiple: true, delimiter: ',' })({
      summary: 'List every day, model, project or session. The JSON always has all four.',
    }),
    'config-dir': Flags.string({
      summary: "Also read this folder of a client, such as a second account's. Repeatable.",
      helpValue: 'DIR',
      multiple: true,
    }),
    client: Flags.option({ options: clientsWith('history').map(({ id }) => id) })({ summary: 'Only this client.' }),
  };

  async run(): Promise<UsageReport> {
    const { flags } = await this.parse(Usage);
    const { env, stdout } = process;
    const cwd = expandPath(flags.path ?? '.', env);
    const configFolders = (flags['config-dir'] ?? []).map((folder) => expandPath(folder, env));
    for (const folder of [cwd, ...configFolders]) requireFolder(folder);
    const report = await readUsage(
      {
        cwd,
        env,
        all: flags.all,
        since: flags.since === undefined ? undefined : requireDay(flags.since, Date.now()),
        client: flags.client,
        configFolders,
      },
      progressReporter('Reading transcripts'),
    );
    for (const warning of report.warnings) this.notify(`Warning: ${warning}`);
    if (!this.jsonEnabled())
      this.print(renderUsage(report, { by: flags.by ?? [], home: realPath(userHome(env)), columns: stdout.columns }));
    return report;
  }
}
