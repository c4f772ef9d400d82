import { ThriftCommand } from '../cli/command.js';
import { pathFlags } from '../cli/flags.js';
import { workspaceFrom } from '../cli/workspace.js';
import type { CompactReport } from '../lib/memory/store/log.js';
import { formatCount, plural } from '../lib/text/display.js';

export default class Compact extends ThriftCommand {
  static override summary = 'Erase forgotten and replaced text from disk.';
  static override description =
    'Rewrites the log with the current version of each memory and rebuilds the index. Unreadable lines move to a file beside the log. Safe while other processes write.';
  static override examples = ['<%= config.bin %> compact'];
  static override flags = pathFlags;

  async run(): Promise<CompactReport> {
    const { flags } = await this.parse(Compact);
    const report = workspaceFrom(flags).store.compact();
    const { memories, bytesBefore, bytesAfter, setAsideLines, setAsidePath } = report;
    this.print(
      `Kept ${plural(memories, 'memory', 'memories')} and erased all forgotten and replaced text. The log went from ${formatCount(bytesBefore)} to ${formatCount(bytesAfter)} bytes.`,
    );
    if (setAsidePath) this.print(`Set ${plural(setAsideLines, 'unreadable line')} aside in ${setAsidePath}.`);
    return report;
  }
}
