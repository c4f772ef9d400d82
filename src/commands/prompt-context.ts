import { HookCommand } from '../cli/hook-command.js';
import { pushFlags } from '../cli/push-flags.js';
import promptContext from '../lib/hooks/entries/prompt-context.js';

export default class PromptContext extends HookCommand {
  static override summary = 'Hook: add the memories and topics that bear on a prompt.';
  static override description =
    'Runs on every prompt, with the hook JSON on stdin. It injects only close matches, nothing that the context already holds, and no more than the cap for the whole context. It always exits 0.';
  static override examples = ['<%= config.bin %> <%= command.id %> --budget 300 < hook-input.json'];
  static override flags = pushFlags;

  protected readonly hook = promptContext;
}
