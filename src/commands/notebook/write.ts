import { Args, Flags } from '@oclif/core';
import { allowSecretFlag, notebookFlags, notebookPlaceFrom } from '../../cli/notebook.js';
import { textOrStdin } from '../../cli/stdin.js';
import { TextCommand } from '../../cli/text-command.js';
import { describeWritten } from '../../lib/notebook/replies.js';
import { type Written, writeNotebook } from '../../lib/notebook/write.js';

export default class NotebookWrite extends TextCommand {
  static override summary = "Replace a sub-agent's notebook.";
  static override description = 'The lines that this removes are kept in MEMORY.removed.txt, beside the notebook.';
  static override examples = ['<%= config.bin %> notebook write - --agent reviewer --backup < tidied.md'];
  static override args = {
    content: Args.string({
      description: 'The new text, or - to read it from stdin.',
      required: true,
      ignoreStdin: true,
    }),
  };
  static override flags = {
    backup: Flags.boolean({ summary: 'Copy the old notebook to MEMORY.md.backup first.' }),
    'allow-secret': allowSecretFlag,
    ...notebookFlags,
  };

  async run(): Promise<Written> {
    const { args, flags } = await this.parse(NotebookWrite);
    const written = writeNotebook(notebookPlaceFrom(flags), {
      agent: flags.agent,
      content: await textOrStdin(args.content),
      backup: flags.backup,
      allowSecret: flags['allow-secret'],
    });
    this.print(describeWritten(written));
    return written;
  }
}
