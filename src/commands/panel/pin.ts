import { MarkCommand } from '../../cli/panel/mark-command.js';
import type { MemoryRecord } from '../../lib/memory/store/record.js';

export default class Pin extends MarkCommand {
  static override summary = 'Pin a memory.';
  static override description =
    'A pinned memory comes first in every recall of its scope, whatever the task. It must still fit the budget.';

  run(): Promise<MemoryRecord> {
    return this.mark('pinned', true, 'Pinned');
  }
}
