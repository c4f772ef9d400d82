import { Args, loadHelpClass } from '@oclif/core';
import { pathFlags } from '../../cli/flags.js';
import { PanelCommand, type PanelFlags, panelFrom, pricedPanelFrom, pricingFlags } from '../../cli/panel/command.js';
import { commandFirst } from '../../cli/panel/leading-flags.js';
import { summaryText } from '../../cli/panel/summary.js';
import { ThriftError } from '../../lib/base/errors.js';

export default class PanelHome extends PanelCommand {
  static override summary = 'See whether Thrift pays, and correct what it remembers.';
  static override description =
    'In a terminal it opens a live, keyboard-driven panel; elsewhere it prints the summary. "thrift panel serve" shows the same in a browser.';
  static override examples = ['<%= config.bin %> panel', '<%= config.bin %> panel --meter-path ./meter.jsonl'];
  /** Declared so that oclif hands an unknown word to this command. */
  static override args = { command: Args.string({ hidden: true, ignoreStdin: true }) };
  static override flags = { ...pricingFlags, ...pathFlags };

  async run(): Promise<unknown> {
    const [name, ...rest] = commandFirst(this.argv);
    if (name !== undefined && !name.startsWith('-')) return this.handOver(name, rest);

    const { args, flags } = await this.parse(PanelHome);
    if (args.command) throw new ThriftError('usage', `Put ${JSON.stringify(args.command)} before its flags.`);
    const isInteractive = process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb';
    if (isInteractive && !this.jsonEnabled()) return this.openTui(flags);
    const summary = (await pricedPanelFrom(flags)).summary();
    this.print(summaryText(summary));
    return summary;
  }

  private async openTui(flags: PanelFlags): Promise<void> {
    // So that a wrong path fails, and a long first read shows its progress, before the screen opens.
    panelFrom(flags).summary();
    // React's development build is slower, and keeps a record of every render.
    process.env.NODE_ENV = 'production';
    const { runTui } = await import('../../lib/panel/tui/run.js');
    // Progress on stderr would write across the screen.
    await runTui(await pricedPanelFrom(flags, { isLive: true, progress: undefined }));
  }

  private async handOver(name: string, args: string[]): Promise<void> {
    this.parsed = true;
    if (name === 'help') return new (await loadHelpClass(this.config))(this.config).showHelp(['panel']);
    if (this.config.findCommand(`panel:${name}`)) return void (await this.config.runCommand(`panel:${name}`, args));
    const names = this.config.commandIDs.flatMap((id) => /^panel:(.+)/.exec(id)?.[1] ?? []);
    throw new ThriftError(
      'usage',
      `The panel has no command ${JSON.stringify(name)}. Use one of: ${names.join(', ')}.`,
    );
  }
}
