import { Args, Flags } from '@oclif/core';
import { ThriftCommand } from '../cli/command.js';
import { keepExamples, renderFirstCases } from '../cli/slim/examples.js';
import { obtainPlan } from '../cli/slim/plan-source.js';
import { type Outcome, renderReport, renderUndo } from '../cli/slim/report.js';
import { ThriftError } from '../lib/base/errors.js';
import { clientsWith } from '../lib/clients/registry.js';
import { portablePath } from '../lib/disk/paths.js';
import { planningClients } from '../lib/slim/plans/ask.js';
import { SlimFile } from '../lib/slim/slim.js';
import { type UndoReport, undoSlim } from '../lib/slim/undo.js';
import { shellWord } from '../lib/text/display.js';

type Result = Outcome | { files: Outcome[] } | UndoReport | { file: string; brief: string };

const PIPED_COLUMNS = 100;

export default class Slim extends ThriftCommand {
  static override summary = 'Split an always-loaded instruction file into a small core and topics.';
  static override description =
    'Rules for every task stay in the file, with an index. The rest moves word for word to .thrift/topics/, where agents open it when a task needs it. Your own agent plans this best (--with, or --brief and --plan); otherwise cautious built-in rules do. It only shows the plan unless told to act; in a terminal you can change the plan first.';
  static override examples = [
    `<%= config.bin %> slim --with ${planningClients()[0]?.setup.program}`,
    '<%= config.bin %> slim AGENTS.md --apply',
    '<%= config.bin %> slim --all',
    '<%= config.bin %> slim --brief > brief.txt',
    '<%= config.bin %> slim --plan plan.json --apply',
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
    all: Flags.boolean({
      summary: 'Plan every large instruction file of the repository, and slim them as one change.',
      exclusive: ['brief', 'plan'],
    }),
    with: Flags.string({
      summary: 'Have this client plan it, in one model call a file on your own account.',
      options: planningClients().map(({ setup }) => setup.program),
    }),
    model: Flags.string({ summary: "The model for --with. Default: the client's own.", dependsOn: ['with'] }),
    brief: Flags.boolean({
      summary: 'Print all that any agent needs to write a plan.',
      exclusive: ['apply', 'with', 'plan', 'replan'],
    }),
    plan: Flags.string({ summary: 'Use the plan in this JSON file, or - for stdin.', exclusive: ['with', 'replan'] }),
    replan: Flags.boolean({ summary: 'Plan afresh, even if the file is slimmed or a plan is saved.' }),
    native: Flags.string({
      summary: "Also keep the topics that have paths as this client's own scoped rules, for teammates without Thrift.",
      options: clientsWith('nativeRules').map(({ id }) => id),
      multiple: true,
      multipleNonGreedy: true,
      delimiter: ',',
      exclusive: ['brief', 'undo'],
    }),
    undo: Flags.boolean({
      summary: 'Put the file together again, with any edits made since.',
      exclusive: ['apply', 'with', 'brief', 'plan', 'replan'],
    }),
  };

  async run(): Promise<Result> {
    const { args, flags } = await this.parse(Slim);
    const { env, stdin, stdout } = process;
    const place = { cwd: process.cwd(), env };
    if (flags.all && args.file !== undefined)
      throw new ThriftError('slim_all_and_file', 'Give either a file or --all, not both.');
    if (flags.undo) {
      const undone = undoSlim(args.file, place);
      for (const note of undone.notes) this.notify(note);
      this.print(renderUndo(undone));
      return undone;
    }

    const native = clientsWith('nativeRules').filter(({ id }) => flags.native?.includes(id));
    const planFlag = flags.plan ? ` --plan ${shellWord(flags.plan)}` : flags.replan && !flags.with ? ' --replan' : '';
    const sameFlags = planFlag + native.map(({ id }) => ` --native ${id}`).join('');
    if (flags.all) {
      const { renderAll, slimAll } = await import('../cli/slim/all.js');
      const files = await slimAll(flags, native, place, (text) => this.notify(text));
      this.print(renderAll(files, `${this.config.bin} slim --all${sameFlags}`));
      return { files };
    }

    const file = new SlimFile(args.file, place);
    if (flags.brief) {
      const brief = file.brief();
      this.print(brief);
      return { file: file.site.source, brief };
    }

    const { plan, cost } = await obtainPlan(file, flags, env, (text) => this.notify(text));
    const job = file.job({ plan, replan: flags.replan, native });
    let report = job.plan();
    for (const note of report.notes) this.notify(note);
    const isInteractive = stdin.isTTY && stdout.isTTY && env.TERM !== 'dumb' && !env.CI && !this.jsonEnabled();
    if (flags.apply) {
      report = job.apply();
    } else if (isInteractive && (report.declined ?? 'no_gain') === 'no_gain') {
      const { choices, applies } = await (await import('../cli/slim/picker.js')).pick(job);
      if (applies) report = job.apply(choices);
    }

    const wasCarriedOut = report.status === 'applied' || (flags.apply && report.status === 'unchanged');
    const cases = wasCarriedOut ? await keepExamples(file, report, place) : undefined;

    // Without the file's name, --undo would restore every file.
    const bare = `${this.config.bin} slim ${shellWord(portablePath(place.cwd, file.realPath))}`;
    this.print(renderReport(report, { bare, same: bare + sameFlags }, stdout.columns || PIPED_COLUMNS));
    if (cases) this.print(renderFirstCases(cases));
    return { ...report, cost, cases };
  }
}
