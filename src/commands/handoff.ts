import { Flags } from '@oclif/core';
import { ThriftCommand } from '../cli/command.js';
import { countFlag } from '../cli/flags.js';
import { describeHandoff, describeList, describeNext } from '../cli/handoff.js';
import { OFF_IN_A_SHELL, workspaceFrom } from '../cli/workspace.js';
import { siteOf } from '../lib/clients/site.js';
import { speakers } from '../lib/conversations/dialogue/find.js';
import { HANDOFF_BUDGET_TOKENS } from '../lib/conversations/dialogue/handoff.js';
import { listConversations, noConversation, type Summary } from '../lib/conversations/dialogue/latest.js';
import { SESSION_HOOK } from '../lib/disk/hook-health.js';
import { resolvePaths } from '../lib/disk/paths.js';
import { handOff, type Handoff as Result } from '../lib/session/carry/hand-off.js';
import { leaveHandoff, PENDING_MS } from '../lib/session/carry/pending.js';
import { wiredClients } from '../lib/setup/wiring-checks.js';

const LISTED = 15;

type Output = (Result & { waitsUntil?: string }) | { conversations: Summary[] };

export default class Handoff extends ThriftCommand {
  static override summary = "Print what a fresh agent needs to go on from this project's latest conversation.";
  static override description =
    "A handoff is the dialogue without the tools' output: your messages, the last reply whole, the branch, the edited files, the last commands and the jobs still running. It is read from the client's transcript, and likely secrets are masked.";
  static override examples = [
    '<%= config.bin %> handoff',
    '<%= config.bin %> handoff --next',
    '<%= config.bin %> handoff --list',
    '<%= config.bin %> handoff --session 3f2a --budget 2000',
  ];
  static override flags = {
    next: Flags.boolean({ summary: "Give it to this project's next new context, once, within the hour." }),
    list: Flags.boolean({ summary: "List the project's latest conversations.", exclusive: ['next', 'session'] }),
    session: Flags.string({ summary: 'The conversation to take: its id, or the start of it.', helpValue: 'ID' }),
    except: Flags.string({ summary: 'Pass over this conversation, such as the one that asks.', helpValue: 'ID' }),
    client: Flags.string({ summary: "Only this client's conversations.", options: speakers().map(({ id }) => id) }),
    budget: countFlag({ summary: 'The most tokens in the handoff.', default: HANDOFF_BUDGET_TOKENS }),
  };

  async run(): Promise<Output> {
    const { flags } = await this.parse(Handoff);
    const { client, except, budget: budgetTokens } = flags;
    const site = siteOf({ cwd: process.cwd(), env: process.env });
    if (flags.list) {
      const conversations = listConversations(site, { client }, LISTED);
      this.print(conversations.length > 0 ? describeList(conversations) : noConversation(site).message);
      return { conversations };
    }

    const { handoff, source } = handOff(site, { client, except, budgetTokens, sessionId: flags.session });
    if (!flags.next) {
      this.print(handoff.text);
      if (!this.jsonEnabled()) this.notify(describeHandoff(handoff));
      return handoff;
    }
    const now = Date.now();
    leaveHandoff({ home: resolvePaths({}, process.env).home, site }, source, budgetTokens, now);
    this.print(describeNext(handoff));
    const workspace = workspaceFrom({});
    const notice = workspace.isOff() ? OFF_IN_A_SHELL : workspace.allowance(SESSION_HOOK.agentId, budgetTokens).notice;
    if (notice) this.notify(notice);
    if (wiredClients(site).length === 0)
      this.notify('No client has working hooks from Thrift, so none would get it. Run "thrift init" first.');
    return { ...handoff, waitsUntil: new Date(now + PENDING_MS).toISOString() };
  }
}
