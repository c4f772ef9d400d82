import { pathFlags } from '../../cli/flags.js';
import { narrowingFlags, narrowingFrom, PanelCommand, pricedPanelFrom, pricingFlags } from '../../cli/panel/command.js';
import { agentTable } from '../../cli/panel/tables.js';
import { emptyText } from '../../lib/panel/empty.js';
import type { AgentView } from '../../lib/panel/views.js';
import { AGENTS_MEANING, moneyAssumptions } from '../../lib/panel/wording.js';

export default class Agents extends PanelCommand {
  static override summary = "List each agent's cost, saving and limits.";
  static override description =
    'It lists every agent that has a receipt, a limit or a memory, largest net saving first.';
  static override examples = [
    '<%= config.bin %> panel agents',
    '<%= config.bin %> panel agents --since 1798761600000 --json',
  ];
  static override flags = { ...narrowingFlags, ...pricingFlags, ...pathFlags };

  async run(): Promise<{ agents: AgentView[] }> {
    const { flags } = await this.parse(Agents);
    const panel = await pricedPanelFrom(flags);
    const narrowing = narrowingFrom(flags);
    const agents = panel.agents(narrowing);
    const summary = panel.summary();
    this.print(
      agents.length === 0
        ? emptyText('agents', narrowing)
        : `${agentTable(agents)}\n\n${AGENTS_MEANING}\n${moneyAssumptions(summary.pricing)}`,
    );
    this.warnOfTrouble(summary);
    return { agents };
  }
}
