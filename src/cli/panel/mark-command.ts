import { type MemoryRecord, shortId } from '../../lib/memory/store/record.js';
import { preview } from '../../lib/text/display.js';
import { pathFlags } from '../flags.js';
import { memoryIdArg, PanelCommand, panelFrom } from './command.js';

/** pin, unpin, disable and enable differ only in what they set. */
export abstract class MarkCommand extends PanelCommand {
  static override examples = ['<%= config.bin %> <%= command.id %> 3f2a9c1e'];
  static override args = { id: memoryIdArg };
  static override flags = pathFlags;

  protected async mark(mark: 'pinned' | 'disabled', value: boolean, done: string): Promise<MemoryRecord> {
    const { args, flags } = await this.parse(MarkCommand);
    const record = panelFrom(flags).owner.mark(args.id, mark, value);
    this.print(`${done} ${shortId(record.id)}: ${preview(record.text)}`);
    return record;
  }
}
