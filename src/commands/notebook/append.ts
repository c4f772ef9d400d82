import { Args } from '@oclif/core';
import { allowSecretFlag, notebookFlags, notebookPlaceFrom } from '../../cli/notebook.js';
import { textOrStdin } from '../../cli/stdin.js';
import { TextCommand } from '../../cli/text-command.js';
import { describeAppended } from '../../lib/notebook/replies.js';
import { type Appended, appendToNotebook } from '../../lib/notebook/write.js';

export default class NotebookAppend extends TextCommand {
  static override summary = "Add a dated entry to a sub-agent's notebook.";
  static override description =
    'An exact duplicate is not added. Past 200 lines, the oldest entries move to an archive that search and recall still find.';
  static override examples = [
    '<%= config.bin %> notebook append "Validate input with Zod." --agent reviewer',
    '<%= config.bin %> notebook append - --agent reviewer < finding.md',
  ];
  static override args = {
    entry: Args.string({
      description: 'What was learned, or - to read it from stdin.',
      required: true,
      ignoreStdin: true,
    }),
  };
  static override flags = { 'allow-secret': allowSecretFlag, ...notebookFlags };

  async run(): Promise<Appended> {
    const { args, flags } = await this.parse(NotebookAppend);
    const appended = appendToNotebook(notebookPlaceFrom(flags), {
      agent: flags.agent,
      entry: await textOrStdin(args.entry),
      allowSecret: flags['allow-secret'],
    });
    this.print(describeAppended(appended));
    return appended;
  }
}
