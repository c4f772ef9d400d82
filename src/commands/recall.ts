import { Args, Flags } from '@oclif/core';
import { countFlag } from '../cli/flags.js';
import { describeEarlier } from '../cli/handoff.js';
import { describeExplanation, describeReceipt, noteOn } from '../cli/recall-report.js';
import { textOrStdin } from '../cli/stdin.js';
import { TextCommand } from '../cli/text-command.js';
import { callerFlags, OFF_IN_A_SHELL, tagsFlag, workspaceFlags, workspaceFrom } from '../cli/workspace.js';
import { siteOf } from '../lib/clients/site.js';
import { HANDOFF_BUDGET_TOKENS } from '../lib/conversations/dialogue/handoff.js';
import { type Recall as Recalled, recall } from '../lib/memory/recall/recall.js';
import type { Receipt } from '../lib/memory/recall/receipt.js';
import { DEFAULT_BUDGET_TOKENS } from '../lib/memory/recall/request.js';
import type { Workspace } from '../lib/memory/workspace.js';
import {
  type Earlier,
  type EarlierRequest,
  recallEarlier,
  sessionFromEnvironment,
} from '../lib/session/carry/earlier.js';

type Output = Receipt &
  Pick<Recalled, 'text' | 'memories' | 'warnings' | 'explanations'> &
  Pick<Earlier, 'note' | 'conversation'>;

export default class Recall extends TextCommand {
  static override summary = 'Print what a task needs, under a hard token budget.';
  static override description =
    "Searches stored memories and the project's instruction files together. Pinned memories come first; without a task, the newest follow. The slice goes to stdout and its receipt to stderr.";
  static override examples = [
    '<%= config.bin %> recall "add a refund endpoint" --budget 500',
    '<%= config.bin %> recall "why is the build slow?" --explain',
    '<%= config.bin %> recall "options for the cache" --earlier',
    '<%= config.bin %> recall --tag billing --json',
  ];
  static override args = {
    task: Args.string({ description: 'What you are about to do, or - to read it from stdin.', ignoreStdin: true }),
  };
  static override flags = {
    budget: countFlag({
      summary: 'The most tokens to print.',
      default: DEFAULT_BUDGET_TOKENS,
      env: 'THRIFT_DEFAULT_BUDGET',
    }),
    ...callerFlags,
    tag: tagsFlag({ summary: 'Only memories with any of these tags, and pinned ones. Repeatable.' }),
    earlier: Flags.boolean({
      summary: 'Search the earlier conversation instead of the memories. Without a task, print its handoff.',
      exclusive: ['tag', 'explain'],
    }),
    explain: Flags.boolean({ summary: 'Show why each piece was chosen or left out.' }),
    ...workspaceFlags,
  };

  async run(): Promise<Output> {
    const { args, flags, metadata } = await this.parse(Recall);
    const workspace = workspaceFrom(flags);
    const task = args.task && (await textOrStdin(args.task));
    if (flags.earlier) {
      const isHandoff = !task?.trim() && metadata.flags.budget?.setFromDefault;
      const budgetTokens = isHandoff ? HANDOFF_BUDGET_TOKENS : flags.budget;
      return this.earlier(workspace, {
        task,
        budgetTokens,
        agentId: flags['agent-id'],
        sessionId: flags['session-id'],
      });
    }
    const result = recall(workspace, {
      task,
      budgetTokens: flags.budget,
      agentId: flags['agent-id'],
      sessionId: flags['session-id'],
      tags: flags.tag,
      explain: flags.explain,
      receipt: { via: 'cli' },
    });

    const { text, memories, receipt, warnings, explanations } = result;
    const note = noteOn(result);
    for (const warning of warnings) this.notify(`Warning: ${warning}`);
    if (!this.jsonEnabled()) {
      process.stdout.write(text);
      for (const explanation of explanations ?? []) this.notify(describeExplanation(explanation));
      this.notify(describeReceipt(receipt));
    }
    if (note && (!this.jsonEnabled() || result.allowance.notice)) this.notify(note);
    if (workspace.isOff()) this.notify(OFF_IN_A_SHELL);
    return { text, ...receipt, memories, note, warnings, explanations };
  }

  private earlier(workspace: Workspace, request: Omit<EarlierRequest, 'site' | 'receipt'>): Output {
    const site = siteOf({ cwd: process.cwd(), env: process.env });
    const asker = { sessionId: sessionFromEnvironment(site) };
    const result = recallEarlier(workspace, { ...request, site, asker, receipt: { via: 'cli' } });
    const { text, receipt, conversation, note } = result;
    if (text) this.print(text);
    if (text && !this.jsonEnabled()) this.notify(describeEarlier(result));
    if (note && !this.jsonEnabled()) this.notify(note);
    if (workspace.isOff()) this.notify(OFF_IN_A_SHELL);
    return { text, ...receipt, memories: [], conversation, note, warnings: [] };
  }
}
