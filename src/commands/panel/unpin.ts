import { MarkCommand } from '../../cli/panel/mark-command.js';
import type { MemoryRecord } from '../../lib/memory/store/record.js';

export default class Unpin extends MarkCommand {
  static override summary = 'Unpin a memory.';
  static override description = 'It is then recalled only when it is relevant to the task.';

  run(): Promise<MemoryRecord> {
    return this.mark('pinned', false, 'Unpinned');
  }
}
