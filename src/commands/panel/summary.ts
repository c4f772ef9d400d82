import { pathFlags } from '../../cli/flags.js';
import { narrowingFlags, narrowingFrom, PanelCommand, panelFrom, pricingFlags } from '../../cli/panel/command.js';
import { summaryText } from '../../cli/panel/summary.js';
import type { Summary } from '../../lib/panel/views.js';

export default class PanelSummary extends PanelCommand {
  static override summary = 'Show whether Thrift pays.';
  static override description =
    'The net saving is the text kept out of contexts, less all that Thrift put in; it can be negative. The sum of the receipts, against loading everything in scope, follows it.';
  static override examples = [
    '<%= config.bin %> panel summary',
    '<%= config.bin %> panel summary --requests 40 --json',
  ];
  static override flags = { ...narrowingFlags, ...pricingFlags, ...pathFlags };

  async run(): Promise<Summary> {
    const { flags } = await this.parse(PanelSummary);
    const narrowing = narrowingFrom(flags);
    const summary = panelFrom(flags).summary(narrowing);
    this.print(summaryText(summary, narrowing));
    return summary;
  }
}
