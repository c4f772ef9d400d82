import { Args } from '@oclif/core';
import { pathFlags } from '../../cli/flags.js';
import { agentArg, PanelCommand, panelFrom } from '../../cli/panel/command.js';
import { requireCount } from '../../lib/base/values.js';
import { budgetSet } from '../../lib/panel/wording.js';

export default class Budget extends PanelCommand {
  static override summary = "Cap an agent's recalls.";
  static override description =
    'The lower of this cap and the budget that the agent asks for applies, from its very next recall.';
  static override examples = ['<%= config.bin %> panel budget qa 500', '<%= config.bin %> panel budget qa clear'];
  static override args = {
    agent: agentArg,
    tokens: Args.string({ description: 'Tokens a recall, or "clear".', required: true, ignoreStdin: true }),
  };
  static override flags = pathFlags;

  async run(): Promise<{ agentId: string; budget: number | null }> {
    const { args, flags } = await this.parse(Budget);
    const budget = args.tokens === 'clear' ? null : requireCount('The budget, unless it is "clear",', args.tokens);
    const panel = panelFrom(flags);
    panel.owner.setBudget(args.agent, budget);
    this.print(budgetSet(args.agent, budget));
    this.warnIfUnseen(panel, args.agent);
    return { agentId: args.agent, budget };
  }
}
