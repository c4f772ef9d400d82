import { Flags } from '@oclif/core';
import { probeFlags, probeIfAsked } from '../cli/audit/probing.js';
import { ThriftCommand } from '../cli/command.js';
import { countFlag } from '../cli/flags.js';
import { renderApplied, renderRestored, renderUnused } from '../cli/unload/report.js';
import { requireFolder } from '../lib/audit/audit.js';
import { requireCount } from '../lib/base/values.js';
import type { UnloadReport } from '../lib/bill/unload/report.js';
import { planUnload, undoUnload } from '../lib/bill/unload/unload.js';
import { DEFAULT_MIN_SESSIONS } from '../lib/bill/unload/unused.js';
import { clientsWith } from '../lib/clients/registry.js';
import { expandPath } from '../lib/disk/paths.js';

export default class Unload extends ThriftCommand {
  static override summary = 'Switch off the skills, agents, MCP servers and plugins that no recent session used.';
  static override description =
    "Without --apply it only lists them, with their cost. Switches go in the client's own settings, for you and this project alone. It deletes nothing, and never edits a committed file.";
  static override examples = [
    '<%= config.bin %> unload',
    '<%= config.bin %> unload --apply',
    '<%= config.bin %> unload --undo --only pdf-export',
  ];
  static override flags = {
    apply: Flags.boolean({ summary: 'Switch them off. In a terminal, you choose which.' }),
    undo: Flags.boolean({ summary: 'Switch them on again.', exclusive: ['apply', 'probe'] }),
    only: Flags.string({ summary: 'Just this one. Repeatable.', helpValue: 'NAME', multiple: true }),
    'min-sessions': countFlag({
      summary: 'Sessions that must have had an item and left it unused.',
      default: DEFAULT_MIN_SESSIONS,
    }),
    path: Flags.string({ summary: 'The folder where the agent is started. Default: this one.', helpValue: 'DIR' }),
    client: Flags.option({ options: clientsWith('history').map(({ id }) => id) })({ summary: 'This client alone.' }),
    all: Flags.boolean({ summary: 'List every item, not just the first few.' }),
    ...probeFlags,
    yes: Flags.boolean({ char: 'y', summary: 'Do not ask.' }),
  };

  async run(): Promise<UnloadReport> {
    const { flags } = await this.parse(Unload);
    const { env, stdin, stdout } = process;
    const place = { cwd: expandPath(flags.path ?? '.', env), env };
    requireFolder(place.cwd);
    const minSessions = requireCount('--min-sessions', flags['min-sessions'], 1);
    const options = { ...place, minSessions, client: flags.client, only: flags.only ?? [] };
    if (flags.undo) {
      const undone = undoUnload(options);
      this.print(renderRestored(undone, flags.all));
      return undone;
    }

    const offers = await probeIfAsked(flags, place, (text) => this.notify(text));
    const { report, apply } = planUnload({ ...options, offers });
    for (const warning of report.warnings) this.notify(`Warning: ${warning}`);
    if (!flags.apply || report.items.length === 0) {
      this.print(renderUnused(report, flags.all));
      if (report.items.length > 0) this.print('\nAdd --apply to switch them off, for you and this project alone.');
      return report;
    }
    const asks = stdin.isTTY && stdout.isTTY && !flags.yes && !this.jsonEnabled();
    const applied = apply(asks ? await (await import('../cli/unload/picker.js')).pick(report.items) : report.items);
    this.print(renderApplied(applied, flags.all));
    return applied;
  }
}
