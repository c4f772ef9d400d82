import { SwitchCommand } from '../cli/switch-command.js';
import type { Switched } from '../lib/memory/project-switch.js';

export default class Off extends SwitchCommand {
  static override summary = 'Switch Thrift off for this project.';
  static override description =
    "No hook acts there, and the MCP tools neither recall nor save, in running sessions too. It covers the repository's worktrees and clones on this machine. Nothing is deleted, and commands that you type still work.";
  static override examples = ['<%= config.bin %> off'];

  async run(): Promise<Switched> {
    const switched = await this.turn('off');
    this.print('No hook acts, and MCP neither recalls nor saves, until "thrift on".');
    return switched;
  }
}
