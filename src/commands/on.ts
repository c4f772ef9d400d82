import { SwitchCommand } from '../cli/switch-command.js';
import type { Switched } from '../lib/memory/project-switch.js';

export default class On extends SwitchCommand {
  static override summary = 'Switch Thrift back on for this project.';
  static override description = 'It undoes "thrift off", in running sessions too.';
  static override examples = ['<%= config.bin %> on'];

  run(): Promise<Switched> {
    return this.turn('on');
  }
}
