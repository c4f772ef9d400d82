import { Args, Flags } from '@oclif/core';
import { ThriftCommand } from '../cli/command.js';
import { renderReport, renderUndo } from '../cli/slim/report.js';
import { prepareSlim, type SlimReport, type UndoReport, undoSlim } from '../lib/slim/slim.js';

const PIPED_COLUMNS = 100;

export default class Slim extends ThriftCommand {
  static override summary = 'Split an always-loaded instruction file into a small core and topics.';
  static override description =
    'Rules for every task stay in the file, with an index. The rest moves word for word to .thrift/topics/, where agents open it when a task needs it. It only shows the plan unless told to act; in a terminal you can change the plan first.';
  static override examples = [
    '<%= config.bin %> slim',
    '<%= config.bin %> slim AGENTS.md --apply',
    '<%= config.bin %> slim --undo',
  ];
  static override args = {
    file: Args.string({
      description: 'The instruction file. Default: the largest one loaded at start; with --undo, all that are slimmed.',
      ignoreStdin: true,
    }),
  };
  static override flags = {
    apply: Flags.boolean({ summary: 'Carry out the plan.' }),
    undo: Flags.boolean({ summary: 'Put the file together again, with any edits made since.', exclusive: ['apply'] }),
  };

  async run(): Promise<SlimReport | UndoReport> {
    const { args, flags } = await this.parse(Slim);
    const { env, stdin, stdout } = process;
    const place = { cwd: process.cwd(), env };
    if (flags.undo) {
      const undone = undoSlim(args.file, place);
      for (const note of undone.notes) this.notify(note);
      this.print(renderUndo(undone));
      return undone;
    }

    const job = prepareSlim(args.file, place);
    let report = job.plan();
    for (const note of report.notes) this.notify(note);
    const isInteractive = stdin.isTTY && stdout.isTTY && env.TERM !== 'dumb' && !env.CI && !this.jsonEnabled();
    if (flags.apply) {
      report = job.apply();
    } else if (isInteractive && report.declined !== 'too_small') {
      const { choices, applies } = await (await import('../cli/slim/picker.js')).pick(job);
      if (applies) report = job.apply(choices);
    }

    const file = args.file && /\s/.test(args.file) ? `"${args.file}"` : args.file;
    const command = [this.config.bin, 'slim', file].filter(Boolean).join(' ');
    this.print(renderReport(report, command, stdout.columns || PIPED_COLUMNS));
    return report;
  }
}
