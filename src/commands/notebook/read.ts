import { ThriftCommand } from '../../cli/command.js';
import { countFlag } from '../../cli/flags.js';
import { notebookFlags, notebookPlaceFrom } from '../../cli/notebook.js';
import { type Reading, readNotebook } from '../../lib/notebook/read.js';
import { describeReading } from '../../lib/notebook/replies.js';
import { printable } from '../../lib/text/display.js';

export default class NotebookRead extends ThriftCommand {
  static override summary = "Print a sub-agent's notebook.";
  static override description =
    'The text goes to stdout, and its line count to stderr, with what a budget or a control left out.';
  static override examples = [
    '<%= config.bin %> notebook read --agent reviewer',
    '<%= config.bin %> notebook read --agent reviewer --budget 300',
  ];
  static override flags = {
    budget: countFlag({ summary: 'Print only the newest entries that fit in this many tokens.' }),
    ...notebookFlags,
  };

  async run(): Promise<Reading> {
    const { flags } = await this.parse(NotebookRead);
    const reading = readNotebook(notebookPlaceFrom(flags), {
      agent: flags.agent,
      budgetTokens: flags.budget,
      receipt: { via: 'cli' },
    });
    for (const warning of reading.warnings) this.notify(`Warning: ${warning}`);
    if (!this.jsonEnabled()) {
      process.stdout.write(printable(reading.text));
      this.notify(describeReading(reading));
    }
    if (reading.notice) this.notify(reading.notice);
    return reading;
  }
}
