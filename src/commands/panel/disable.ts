import { MarkCommand } from '../../cli/panel/mark-command.js';
import type { MemoryRecord } from '../../lib/memory/store/record.js';

export default class Disable extends MarkCommand {
  static override summary = 'Keep a memory, but stop recalling it.';
  static override description = '"thrift panel enable" brings it back.';

  run(): Promise<MemoryRecord> {
    return this.mark('disabled', true, 'Disabled');
  }
}
