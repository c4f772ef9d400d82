import { Flags } from '@oclif/core';
import { ask, hasTerminal } from '../cli/ask.js';
import { ThriftCommand } from '../cli/command.js';
import { countFlag } from '../cli/flags.js';
import { progressReporter } from '../cli/progress.js';
import { renderApplied, renderRestored, renderTune } from '../cli/tune/terminal.js';
import { SETTINGS } from '../lib/accounting/tuned.js';
import { ThriftError } from '../lib/base/errors.js';
import { applySettings, isSetting, undoSettings } from '../lib/bill/tune/apply.js';
import type { TuneChange, TuneReport } from '../lib/bill/tune/report.js';
import { isApplicable, tuneOf } from '../lib/bill/tune/tune.js';
import { clientsWith } from '../lib/clients/registry.js';
import { siteOf } from '../lib/clients/site.js';
import { requireDay } from '../lib/conversations/days.js';
import { withConversationsInParallel } from '../lib/conversations/list.js';
import { shellWord } from '../lib/text/display.js';

export default class Tune extends ThriftCommand {
  static override summary = 'Find the settings that would have saved most in your own sessions, and set them.';
  static override description =
    'Replays the local transcripts of Claude Code, Codex and Gemini CLI, of all projects, with an earlier compaction, another cache lifetime and a fresh start after pauses. It changes nothing without --apply, and then only your own settings. Afterwards it shows what was really saved.';
  static override examples = [
    '<%= config.bin %> tune',
    '<%= config.bin %> tune --apply',
    '<%= config.bin %> tune --compact-at 200000 --apply --only compaction',
    '<%= config.bin %> tune --undo',
  ];
  static override flags = {
    apply: Flags.boolean({ summary: 'Make the changes. In a terminal, you choose which.' }),
    undo: Flags.boolean({ summary: 'Restore your settings.', exclusive: ['apply', 'compact-at', 'since'] }),
    'compact-at': countFlag({ summary: 'Compact at this many tokens of context. It needs no history.' }),
    only: Flags.option({ options: SETTINGS, multiple: true, delimiter: ',' })({
      summary: 'Just this change. "pause" then needs no history.',
    }),
    since: Flags.string({ summary: 'Only from this day on: a date, or a span such as 7d or 2w.', helpValue: 'DAY' }),
    client: Flags.option({ options: clientsWith('tuning').map(({ id }) => id) })({
      summary: "Only this client. Codex's compaction point is set only when it is named here.",
    }),
    yes: Flags.boolean({ char: 'y', summary: 'Do not ask.' }),
  };

  async run(): Promise<TuneReport> {
    const { flags } = await this.parse(Tune);
    const { client, only = [] } = flags;
    const site = siteOf({ cwd: process.cwd(), env: process.env });
    if (flags.undo) {
      const undone = undoSettings(site, { client, only });
      this.print(renderRestored(undone));
      return { ...tuneOf([], site), ...undone };
    }
    if (flags['compact-at'] !== undefined && only.length > 0 && !only.includes('compaction'))
      throw new ThriftError('invalid_arguments', '--compact-at has no effect unless --only names compaction too.');
    if (flags.apply && !flags.yes && (!hasTerminal() || this.jsonEnabled()))
      throw new ThriftError('needs_confirmation', 'There is no terminal to ask in, so nothing was changed. Add --yes.');

    const since = flags.since === undefined ? undefined : requireDay(flags.since, Date.now());
    const options = { since, client, only, compactAtTokens: flags['compact-at'] };
    const progress = progressReporter('Reading transcripts');
    const report = await withConversationsInParallel(site, { all: true, client }, progress, (all) =>
      tuneOf(all, site, options),
    );
    report.warnings = [...site.disk.warnings];
    const applyCommand = flags.apply ? undefined : ['thrift tune', ...this.argv.map(asTyped), '--apply'].join(' ');
    this.print(renderTune(report, { columns: process.stdout.columns, client, only, applyCommand }));

    if (flags.apply) {
      const offered = report.changes.filter((change) => isApplicable(change, client));
      const chosen = flags.yes ? offered : await choose(offered);
      report.applied = applySettings(site, chosen.filter(isSetting), Date.now());
      this.print(`\n${renderApplied(report.applied)}`);
      const { warningsAfter } = await import('../lib/setup/tune-checks.js');
      report.warnings = [...new Set([...report.warnings, ...warningsAfter(report.applied, site)])];
    }
    for (const warning of report.warnings) this.notify(`Warning: ${warning}`);
    return report;
  }
}

const asTyped = (word: string): string => (word.startsWith('-') ? word : shellWord(word));

/** Ctrl+C chooses nothing. */
async function choose(changes: readonly TuneChange[]): Promise<TuneChange[]> {
  const chosen: TuneChange[] = [];
  process.stderr.write('\n');
  for (const change of changes) {
    const answer = await ask(`${change.message.replace(/\.$/, '?')} [Y/n] `);
    if (answer === undefined) return [];
    if (/^(y|yes)?$/i.test(answer.trim())) chosen.push(change);
  }
  return chosen;
}
