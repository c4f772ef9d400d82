import { Flags } from '@oclif/core';
import { renderMarkdown } from '../cli/audit/markdown.js';
import { probeFlags, probeIfAsked } from '../cli/audit/probing.js';
import { renderTerminal } from '../cli/audit/terminal.js';
import { ThriftCommand } from '../cli/command.js';
import { allClientsFlag, countFlag } from '../cli/flags.js';
import { auditProject, requireFolder } from '../lib/audit/audit.js';
import { DEFAULT_ASSUMPTIONS } from '../lib/audit/projection.js';
import type { AuditReport } from '../lib/audit/report.js';
import { ThriftError } from '../lib/base/errors.js';
import { CLIENT_IDS } from '../lib/clients/registry.js';
import { realPath } from '../lib/disk/files.js';
import { expandPath, userHome } from '../lib/disk/paths.js';

const COLUMNS = { least: 60, piped: 80, most: 110 };

/** A number, 0 or more, that may have a fraction. */
const amountFlag = Flags.custom<number>({
  helpValue: 'N',
  parse: async (input, _context, { name }) => {
    if (/^\s*(\d{1,9}(\.\d*)?|\.\d+)\s*$/.test(input)) return Number(input);
    throw new ThriftError(
      'invalid_number',
      `--${name} must be a number such as 3 or 0.25; got ${JSON.stringify(input)}.`,
    );
  },
});

export default class Audit extends ThriftCommand {
  static override summary = 'Show what each coding agent carries in every request, and what to cut.';
  static override description =
    'Lists what Claude Code, Codex, Gemini CLI, Cursor, Windsurf, Cline, Copilot, Copilot CLI and OpenCode load at start and on demand, by the rules of each: instruction files, skills, agents, MCP servers and session hooks. It needs no set-up and writes nothing. Without --probe it runs nothing and sends nothing.';
  static override examples = [
    '<%= config.bin %> audit',
    '<%= config.bin %> audit --client codex --sessions 20 --price-per-mtok 1.75',
    '<%= config.bin %> audit --history',
    '<%= config.bin %> audit --probe --max-standing-tokens 8000',
    '<%= config.bin %> audit --max-tokens 4000 --markdown',
  ];
  static override flags = {
    path: Flags.string({ summary: 'The folder where the agent is started. Default: this one.', helpValue: 'DIR' }),
    client: Flags.option({ options: CLIENT_IDS })({ summary: 'Report on this client alone.' }),
    'all-clients': allClientsFlag,
    all: Flags.boolean({ summary: 'List every file, section and finding, not just the largest.' }),
    history: Flags.boolean({
      summary: "Read all of this project's transcripts, not just the latest, and itemise the price.",
    }),
    sessions: amountFlag({
      summary: `Sessions a day. Default: ${DEFAULT_ASSUMPTIONS.sessionsPerDay}, or as many as your history shows.`,
    }),
    budget: countFlag({
      summary: 'Show the saving if only this many tokens were loaded at start.',
      default: DEFAULT_ASSUMPTIONS.tokenBudget,
    }),
    'price-per-mtok': amountFlag({
      summary: 'Dollars that a million tokens cost in one session. Default: as your history shows, else an estimate.',
    }),
    'max-tokens': countFlag({ summary: 'Exit with 1 if a client loads more than this many tokens at start.' }),
    'max-standing-tokens': countFlag({
      summary: 'Exit with 1 if your set-up adds more than this many tokens to every request of a client.',
    }),
    ...probeFlags,
    yes: Flags.boolean({ char: 'y', summary: 'Do not ask before probing.' }),
    markdown: Flags.boolean({ summary: 'Print Markdown, for a pull-request comment.', exclusive: ['json'] }),
  };

  async run(): Promise<AuditReport> {
    const { flags } = await this.parse(Audit);
    const { env, stdout } = process;
    const cwd = expandPath(flags.path ?? '.', env);
    requireFolder(cwd);
    const report = auditProject({
      cwd,
      offers: await probeIfAsked(flags, { cwd, env }, (text) => this.notify(text)),
      shellFolder: process.cwd(),
      env,
      client: flags.client,
      allClients: flags['all-clients'],
      history: flags.history,
      sessionsPerDay: flags.sessions,
      tokenBudget: flags.budget,
      pricePerMTok: flags['price-per-mtok'],
      maxTokens: flags['max-tokens'],
      maxStandingTokens: flags['max-standing-tokens'],
    });

    for (const warning of report.warnings) this.notify(`Warning: ${warning}`);
    if (report.limit?.exceededBy.length || report.standingLimit?.exceededBy.length) process.exitCode = 1;
    if (this.jsonEnabled()) return report;

    const view = { home: realPath(userHome(env)), showsAll: flags.all };
    const columns = Math.min(Math.max(stdout.columns || COLUMNS.piped, COLUMNS.least), COLUMNS.most);
    const hasColours = stdout.isTTY && stdout.hasColors();
    this.log(flags.markdown ? renderMarkdown(report, view) : renderTerminal(report, { ...view, columns, hasColours }));
    return report;
  }
}
