import { countFlag } from '../cli/flags.js';
import { HookCommand } from '../cli/hook-command.js';
import { recallHookFlags } from '../cli/push-flags.js';
import { SESSION_HOOK } from '../lib/disk/hook-health.js';
import sessionContext from '../lib/hooks/entries/session-context.js';
import { START_BUDGET_TOKENS } from '../lib/session/push.js';

export default class SessionContext extends HookCommand {
  static override summary = 'Hook: give a new context its pinned and newest memories.';
  static override description =
    "Runs when a session or a sub-agent starts, and after /clear or a compaction. It injects pinned memories, this session's notes, then the project's newest, and is metered as session-start. Either name works, here and in the controls. Without stdin it prints the slice as plain text. It always exits 0.";
  static override hiddenAliases = [SESSION_HOOK.agentId];
  static override examples = [
    '<%= config.bin %> <%= command.id %>',
    '<%= config.bin %> <%= command.id %> --budget 800',
  ];
  static override flags = {
    budget: countFlag({ summary: 'The most tokens to inject.', default: START_BUDGET_TOKENS }),
    ...recallHookFlags,
  };

  protected readonly hook = sessionContext;
}
