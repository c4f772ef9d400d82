import { Flags } from '@oclif/core';
import { annotationOf } from '../cli/check/annotations.js';
import { renderMarkdown } from '../cli/check/markdown.js';
import { outline, shownFindings } from '../cli/check/outline.js';
import { planToTry } from '../cli/check/plan.js';
import { renderTerminal } from '../cli/check/terminal.js';
import { ThriftCommand } from '../cli/command.js';
import { allClientsFlag, countFlag } from '../cli/flags.js';
import { checkRepository } from '../lib/check/check.js';
import type { CheckReport } from '../lib/check/report.js';
import { CLIENT_IDS } from '../lib/clients/registry.js';
import { expandPath } from '../lib/disk/paths.js';

export default class Check extends ThriftCommand {
  static override summary = 'Prove that the rules still arrive and the cost stays down.';
  static override description =
    'Tries the cases in .thrift/cases.yaml as the hooks would, checks that indexes, topics and their copies agree, and holds every folder to its token budget. It needs no set-up or model, reads only the repository and writes nothing. It exits with 1 if it finds an error, and with 2 on a wrong flag or a bad cases file.';
  static override examples = [
    '<%= config.bin %> check',
    '<%= config.bin %> check --max-tokens 4000 --strict',
    '<%= config.bin %> check --base origin/main --max-growth 200 --markdown',
    '<%= config.bin %> check --history --plan plan.json',
  ];
  static override flags = {
    path: Flags.string({ summary: 'A folder of the repository. Default: this one.', helpValue: 'DIR' }),
    client: Flags.option({ options: CLIENT_IDS })({ summary: 'Check for this client alone.' }),
    'all-clients': allClientsFlag,
    strict: Flags.boolean({ summary: 'Fail on warnings too.' }),
    'max-tokens': countFlag({ summary: 'The most tokens that any client may load at start, in any folder.' }),
    'max-standing-tokens': countFlag({
      summary: 'The most tokens that the repository may add to every request, with its skills and agents.',
    }),
    base: Flags.string({ summary: 'Show only what has changed since this commit.', helpValue: 'REF' }),
    'max-growth': countFlag({
      summary: 'The most tokens that the change since --base may add at start.',
      dependsOn: ['base'],
    }),
    history: Flags.boolean({ summary: "Replay this project's prompts and tool calls from your own transcripts." }),
    plan: Flags.string({
      summary: 'Replay against the plan in this JSON file, or - for stdin.',
      helpValue: 'FILE',
      dependsOn: ['history'],
    }),
    file: Flags.string({
      summary: 'Replay against what thrift slim would do to this instruction file.',
      helpValue: 'FILE',
      dependsOn: ['history'],
    }),
    all: Flags.boolean({ summary: 'List every finding, folder and topic, and with --base the old warnings too.' }),
    markdown: Flags.boolean({ summary: 'Print Markdown, for a pull-request comment.', exclusive: ['json'] }),
    annotations: Flags.boolean({
      summary: 'Also print GitHub annotations, on stderr beside --json or --markdown. Default: in GitHub Actions.',
      allowNo: true,
    }),
  };

  protected override readonly errorExit = 2;

  async run(): Promise<CheckReport> {
    const { flags } = await this.parse(Check);
    const { env } = process;
    const annotates = flags.annotations ?? this.isInWorkflow;
    this.isInWorkflow ||= annotates;
    const place = { cwd: expandPath(flags.path ?? '.', env), env };
    const planned = flags.history ? await planToTry(flags, place, (text) => this.notify(text)) : undefined;
    const report = checkRepository({
      ...place,
      history: flags.history ? { planned } : undefined,
      client: flags.client,
      allClients: flags['all-clients'],
      strict: flags.strict,
      maxTokens: flags['max-tokens'],
      maxStandingTokens: flags['max-standing-tokens'],
      base: flags.base,
      maxGrowth: flags['max-growth'],
    });

    for (const warning of report.warnings) this.notify(`Warning: ${warning}`);
    if (annotates) {
      const stream = flags.markdown || this.jsonEnabled() ? process.stderr : process.stdout;
      for (const line of shownFindings(report, flags.all).shown.map(annotationOf)) stream.write(`${line}\n`);
    }
    this.print((flags.markdown ? renderMarkdown : renderTerminal)(outline(report, flags.all)));
    if (!report.passed) process.exitCode = 1;
    return report;
  }
}
