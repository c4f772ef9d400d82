import { HookCommand, hookFlags } from '../cli/hook-command.js';
import preCompact from '../lib/hooks/entries/pre-compact.js';

export default class PreCompact extends HookCommand {
  static override summary = 'Hook: say what a compaction summary must keep.';
  static override description =
    "Runs on Claude Code's PreCompact event and prints one sentence, which the client adds to its summarising prompt. It always exits 0.";
  static override examples = ['<%= config.bin %> <%= command.id %>'];
  static override flags = hookFlags;

  protected readonly hook = preCompact;
}
