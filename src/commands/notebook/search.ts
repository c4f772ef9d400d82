import { Args } from '@oclif/core';
import { notebookFlags, notebookPlaceFrom } from '../../cli/notebook.js';
import { TextCommand } from '../../cli/text-command.js';
import { describeFindings } from '../../lib/notebook/replies.js';
import { type Findings, listMatches, searchNotebook } from '../../lib/notebook/search.js';

export default class NotebookSearch extends TextCommand {
  static override summary = "Find text in a sub-agent's notebook and its archive.";
  static override description = 'The match is literal, in any letter case. At most 20 lines are shown.';
  static override examples = ['<%= config.bin %> notebook search zod --agent reviewer'];
  static override args = {
    query: Args.string({ description: 'The text to look for.', required: true, ignoreStdin: true }),
  };
  static override flags = notebookFlags;

  async run(): Promise<Findings> {
    const { args, flags } = await this.parse(NotebookSearch);
    const findings = searchNotebook(notebookPlaceFrom(flags), {
      agent: flags.agent,
      query: args.query,
      receipt: { via: 'cli' },
    });
    for (const warning of findings.warnings) this.notify(`Warning: ${warning}`);
    if (!this.jsonEnabled()) {
      process.stdout.write(listMatches(findings.matches));
      this.notify(describeFindings(findings));
    }
    if (findings.notice) this.notify(findings.notice);
    return findings;
  }
}
