import { countFlag } from '../cli/flags.js';
import { HookCommand } from '../cli/hook-command.js';
import { recallHookFlags } from '../cli/push-flags.js';
import { WORDS_BUDGET_TOKENS } from '../lib/conversations/dialogue/words.js';
import { SESSION_HOOK } from '../lib/disk/hook-health.js';
import sessionContext from '../lib/hooks/entries/session-context.js';
import { START_BUDGET_TOKENS } from '../lib/session/push.js';

export default class SessionContext extends HookCommand {
  static override summary = 'Hook: give a new context its memories, and after a compaction your own words.';
  static override description =
    "Runs when a session or a sub-agent starts, and after /clear or a compaction. It injects pinned memories, this session's notes, then the project's newest, and is metered as session-start. Either name works, here and in the controls. Without stdin it prints the slice as plain text. It always exits 0.";
  static override hiddenAliases = [SESSION_HOOK.agentId];
  static override examples = [
    '<%= config.bin %> <%= command.id %>',
    '<%= config.bin %> <%= command.id %> --budget 800',
  ];
  static override flags = {
    budget: countFlag({ summary: 'The most tokens to inject.', default: START_BUDGET_TOKENS }),
    'words-budget': countFlag({
      summary: 'The most tokens of your own messages to bring back after a compaction.',
      default: WORDS_BUDGET_TOKENS,
      env: 'THRIFT_WORDS_BUDGET',
    }),
    part: countFlag({ summary: 'From 2 on, send only the next part of a record that is too long for one hook.' }),
    ...recallHookFlags,
  };

  protected readonly hook = sessionContext;
}
