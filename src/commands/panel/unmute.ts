import { pathFlags } from '../../cli/flags.js';
import { agentArg, PanelCommand, panelFrom } from '../../cli/panel/command.js';

export default class Unmute extends PanelCommand {
  static override summary = 'Let a muted agent recall again.';
  static override description = 'Any budget that it had still applies.';
  static override examples = ['<%= config.bin %> panel unmute scout'];
  static override args = { agent: agentArg };
  static override flags = pathFlags;

  async run(): Promise<{ agentId: string; disabled: boolean }> {
    const { args, flags } = await this.parse(Unmute);
    const panel = panelFrom(flags);
    panel.owner.setMuted(args.agent, false);
    this.print(`Unmuted ${args.agent}.`);
    this.warnIfUnseen(panel, args.agent);
    return { agentId: args.agent, disabled: false };
  }
}
