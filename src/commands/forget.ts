import { Args } from '@oclif/core';
import { ThriftCommand } from '../cli/command.js';
import { workspaceFlags, workspaceFrom } from '../cli/workspace.js';
import { type Forgotten, forget } from '../lib/memory/forget.js';
import { shortId } from '../lib/memory/store/record.js';
import { preview } from '../lib/text/display.js';

export default class Forget extends ThriftCommand {
  static override summary = 'Remove a stored memory.';
  static override description =
    'It is never recalled again. Its text stays in the log until "thrift compact" erases it.';
  static override examples = ['<%= config.bin %> forget 3f2a9c1e'];
  static override args = {
    id: Args.string({ description: 'Its id, or any unambiguous start of it.', required: true, ignoreStdin: true }),
  };
  static override flags = workspaceFlags;

  async run(): Promise<Forgotten> {
    const { args, flags } = await this.parse(Forget);
    const forgotten = forget(workspaceFrom(flags), args.id);
    this.print(`Forgot ${shortId(forgotten.id)}: ${preview(forgotten.text)}`);
    if (forgotten.sharedIn)
      this.print(`${forgotten.sharedIn} still holds its text for your team, but it is hidden from you.`);
    return forgotten;
  }
}
