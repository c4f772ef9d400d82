import { Flags } from '@oclif/core';
import { HookCommand } from '../cli/hook-command.js';
import { pushFlags } from '../cli/push-flags.js';
import promptContext from '../lib/hooks/entries/prompt-context.js';

export default class PromptContext extends HookCommand {
  static override summary = 'Hook: add the memories and topics that bear on a prompt.';
  static override description =
    'Runs on every prompt, with the hook JSON on stdin. It sends the best one or two topics whole, names less certain ones, and adds closely matching memories. Nothing is sent that the context already holds. It always exits 0.';
  static override examples = ['<%= config.bin %> <%= command.id %> --budget 300 < hook-input.json'];
  static override flags = {
    ...pushFlags,
    watch: Flags.boolean({ summary: 'Also run context-watch, with its flags, in the same process.' }),
  };

  protected readonly hook = promptContext;
}
