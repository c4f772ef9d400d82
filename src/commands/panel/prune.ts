import { pathFlags } from '../../cli/flags.js';
import { memoryIdArg, PanelCommand, panelFrom } from '../../cli/panel/command.js';
import { type MemoryRecord, shortId } from '../../lib/memory/store/record.js';
import { preview } from '../../lib/text/display.js';

export default class Prune extends PanelCommand {
  static override summary = 'Delete a memory.';
  static override description =
    'It does what "thrift forget" does. "thrift forget --undo" brings it back until "thrift compact" erases it.';
  static override examples = ['<%= config.bin %> panel prune 3f2a9c1e'];
  static override args = { id: memoryIdArg };
  static override flags = pathFlags;

  async run(): Promise<MemoryRecord> {
    const { args, flags } = await this.parse(Prune);
    const record = panelFrom(flags).owner.prune(args.id);
    this.print(`Deleted ${shortId(record.id)}: ${preview(record.text)}`);
    return record;
  }
}
