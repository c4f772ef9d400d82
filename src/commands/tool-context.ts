import { HookCommand } from '../cli/hook-command.js';
import { pushFlags } from '../cli/push-flags.js';
import toolContext from '../lib/hooks/entries/tool-context.js';

export default class ToolContext extends HookCommand {
  static override summary = "Hook: send a topic at its files, before its commands, and with a sub-agent's task.";
  static override description =
    'Runs around tool calls, with the hook JSON on stdin. A topic arrives at the first read or edit of one of its paths. The first command that a topic lists under "before" is denied once, with the topic as the reason. It also tells the net ledger which topics and schemas the agent loaded. It never grants a permission, and always exits 0.';
  static override examples = ['<%= config.bin %> <%= command.id %> < hook-input.json'];
  static override flags = pushFlags;

  protected readonly hook = toolContext;
}
