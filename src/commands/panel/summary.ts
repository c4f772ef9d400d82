import { pathFlags } from '../../cli/flags.js';
import { narrowingFlags, narrowingFrom, PanelCommand, pricedPanelFrom, pricingFlags } from '../../cli/panel/command.js';
import { summaryText } from '../../cli/panel/summary.js';
import type { Summary } from '../../lib/panel/views.js';

export default class PanelSummary extends PanelCommand {
  static override summary = 'Show whether Thrift pays.';
  static override description =
    'It gives the money saved by tune, slim and unload, less what Thrift added, and its share of the bill. That can be negative.';
  static override examples = [
    '<%= config.bin %> panel summary',
    '<%= config.bin %> panel summary --requests 40 --json',
  ];
  static override flags = { ...narrowingFlags, ...pricingFlags, ...pathFlags };

  async run(): Promise<Summary> {
    const { flags } = await this.parse(PanelSummary);
    const narrowing = narrowingFrom(flags);
    const summary = (await pricedPanelFrom(flags)).summary(narrowing);
    this.print(summaryText(summary, narrowing));
    return summary;
  }
}
