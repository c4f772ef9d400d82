import { HookCommand } from '../cli/hook-command.js';
import { pushFlags } from '../cli/push-flags.js';
import toolContext from '../lib/hooks/entries/tool-context.js';

export default class ToolContext extends HookCommand {
  static override summary = "Hook: send rules ahead of an activity, and with a sub-agent's task.";
  static override description =
    "Runs around a few of Claude Code's tool calls, with the hook JSON on stdin. It adds commit rules at git status or git diff, a folder's rules at the first read there, and what bears on a sub-agent's task. It also tells the net ledger which topics and schemas the agent loaded. It never grants or denies a permission, and always exits 0.";
  static override examples = ['<%= config.bin %> <%= command.id %> < hook-input.json'];
  static override flags = pushFlags;

  protected readonly hook = toolContext;
}
