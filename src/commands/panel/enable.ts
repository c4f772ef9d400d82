import { MarkCommand } from '../../cli/panel/mark-command.js';
import type { MemoryRecord } from '../../lib/memory/store/record.js';

export default class Enable extends MarkCommand {
  static override summary = 'Recall a disabled memory again.';
  static override description = 'The very next recall can return it, in running servers too.';

  run(): Promise<MemoryRecord> {
    return this.mark('disabled', false, 'Enabled');
  }
}
