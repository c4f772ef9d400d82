import { Args } from '@oclif/core';
import { pathFlags } from '../../cli/flags.js';
import { PanelCommand, panelFrom } from '../../cli/panel/command.js';
import { KILL_SWITCH_ON } from '../../lib/panel/wording.js';

export default class Kill extends PanelCommand {
  static override summary = 'Turn the kill switch on or off.';
  static override description =
    'While it is on, agents get no memory from any recall or hook, in running servers too. Nothing is deleted.';
  static override examples = ['<%= config.bin %> panel kill on', '<%= config.bin %> panel kill off'];
  static override args = {
    state: Args.string({ description: 'The new position.', options: ['on', 'off'], required: true, ignoreStdin: true }),
  };
  static override flags = pathFlags;

  async run(): Promise<{ killSwitch: boolean }> {
    const { args, flags } = await this.parse(Kill);
    const killSwitch = args.state === 'on';
    panelFrom(flags).owner.setKillSwitch(killSwitch);
    this.print(killSwitch ? `${KILL_SWITCH_ON}. Lift it with "thrift panel kill off".` : 'Kill switch is off.');
    return { killSwitch };
  }
}
