import { pathFlags } from '../../cli/flags.js';
import { agentArg, PanelCommand, panelFrom } from '../../cli/panel/command.js';

export default class Mute extends PanelCommand {
  static override summary = 'Give an agent no memory.';
  static override description = 'Its recalls come back empty, from the very next one. Its budget is kept.';
  static override examples = ['<%= config.bin %> panel mute scout'];
  static override args = { agent: agentArg };
  static override flags = pathFlags;

  async run(): Promise<{ agentId: string; disabled: boolean }> {
    const { args, flags } = await this.parse(Mute);
    const panel = panelFrom(flags);
    panel.owner.setMuted(args.agent, true);
    this.print(`Muted ${args.agent}.`);
    this.warnIfUnseen(panel, args.agent);
    return { agentId: args.agent, disabled: true };
  }
}
