import type { Project } from '../lib/disk/project.js';
import { type Switched, switchProject } from '../lib/memory/project-switch.js';
import { ThriftCommand } from './command.js';
import { pathFlags, pathsFrom } from './flags.js';
import { workspaceFlags, workspaceFrom } from './workspace.js';

/** What `thrift off` and `thrift on` share. */
export abstract class SwitchCommand extends ThriftCommand {
  static override flags = { 'file-root': workspaceFlags['file-root'], 'control-path': pathFlags['control-path'] };

  protected async turn(position: 'off' | 'on'): Promise<Switched> {
    const { flags } = await this.parse(this.ctor as typeof SwitchCommand);
    const { project, userHome } = workspaceFrom(flags);
    const switched = switchProject(pathsFrom(flags).controlPath, project() as Project, position === 'off', userHome);
    this.print(`Thrift is ${switched.changed ? 'now' : 'already'} ${position} for ${switched.project}.`);
    return switched;
  }
}
