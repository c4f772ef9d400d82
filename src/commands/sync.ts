import { Args } from '@oclif/core';
import { ThriftCommand } from '../cli/command.js';
import { pathFlags, pathsFrom } from '../cli/flags.js';
import { progressReporter } from '../cli/progress.js';
import { workspaceFrom } from '../cli/workspace.js';
import { shortId } from '../lib/memory/store/record.js';
import { formatCount, plural } from '../lib/text/display.js';
import { describeConflict, type SyncCounts, type SyncReport } from '../lib/transfer/sync/exchange.js';
import { sync } from '../lib/transfer/sync/sync.js';

function describe(counts: SyncCounts): string {
  const parts = Object.entries(counts).flatMap(([name, count]) => (count > 0 ? [`${formatCount(count)} ${name}`] : []));
  return parts.join(', ') || 'nothing';
}

export default class Sync extends ThriftCommand {
  static override summary = 'Keep your memories the same on several machines.';
  static override description =
    'Exchanges additions, edits, pins and removals through a private git repository, with your own git and credentials. Projects that are off and text that looks like a secret are left out. If two machines edited one text, the loser is kept as a disabled memory.';
  static override examples = ['<%= config.bin %> sync git@example.com:me/memories.git', '<%= config.bin %> sync'];
  static override args = {
    remote: Args.string({ description: 'A git URL or path. Default: the one used last.', ignoreStdin: true }),
  };
  static override flags = pathFlags;

  async run(): Promise<SyncReport> {
    const { args, flags } = await this.parse(Sync);
    const { controlPath } = pathsFrom(flags);
    const onProgress = progressReporter('Syncing');
    const report = sync(workspaceFrom(flags), { remote: args.remote, controlPath, env: process.env, onProgress });

    this.print(
      `Synced with ${report.remote}.\nReceived: ${describe(report.received)}.\nSent: ${describe(report.sent)}.`,
    );
    if (report.merged > 0) this.print(`Merged ${plural(report.merged, 'fact')} that two machines had each stored.`);
    for (const conflict of report.conflicts) this.print(describeConflict(conflict));
    for (const { id, kind } of report.secrets) this.notify(`Did not send ${shortId(id)}: it seems to hold ${kind}.`);
    if (report.waiting > 0)
      this.notify(`Held back ${plural(report.waiting, 'change')} in projects where Thrift is off.`);
    for (const warning of report.warnings) this.notify(`Warning: ${warning}`);
    return report;
  }
}
