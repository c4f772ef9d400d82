// The net ledger as an MCP server keeps it. A call belongs to the context that the tool hook names, and without
// one, to the server's own lifetime.
import { type ContextKey, ContextLog, contextIdOf } from '../accounting/ledger/context-log.js';
import { isHooked } from '../accounting/ledger/hooked.js';
import { NetChange } from '../accounting/ledger/net-change.js';
import { openContext } from '../accounting/ledger/opening.js';
import { chargeSchema, chargeStanding, type Installation } from '../accounting/ledger/overhead.js';
import { unloadedTokens } from '../accounting/ledger/unloaded.js';
import { isObject, textOf } from '../base/values.js';
import type { Client, Place } from '../clients/client.js';
import { filesLoadedAtStart } from '../clients/loaded.js';
import { siteOf } from '../clients/site.js';
import { DEFAULT_AGENT_ID } from '../memory/recall/request.js';
import type { Workspace } from '../memory/workspace.js';
import { notebooksLoadedFor } from '../notebook/loaded.js';

const LONGEST_CHECK_MS = 30_000;

/** The argument `thriftCaller`, which the tool hook adds to a call. */
export interface McpCaller extends ContextKey {
  /** A sub-agent's type. */
  agentId?: string;
}

export interface Account {
  contextId: string;
  log: ContextLog;
  netChange: NetChange;
}

export function callerFrom(value: unknown): McpCaller | undefined {
  if (!isObject(value)) return undefined;
  const sessionId = textOf(value.sessionId);
  return sessionId ? { sessionId, subAgentId: textOf(value.subAgentId), agentId: textOf(value.agentId) } : undefined;
}

export class ServerLedger {
  private readonly lifetime = { contextId: `mcp:${crypto.randomUUID()}`, log: new ContextLog() };
  private readonly startedAt = Date.now();
  /** The names of the tools that the client was sent. */
  offered: readonly string[] = [];

  /** @param place where the client was started. Without it, only calls are counted. */
  constructor(
    private readonly workspace: Workspace,
    private readonly clientOf: () => Client | undefined,
    private readonly place?: Place,
  ) {}

  loadedFiles({ log }: Pick<Account, 'log'>, agentId?: string): string[] {
    const [client, place] = [this.clientOf(), this.place];
    // Without hooks, only a call's agent id tells which sub-agent is asking.
    const notebooks = client && place && !log.file ? notebooksLoadedFor(client, agentId, place) : [];
    return [
      ...(log.opening?.loadedFiles ?? (client && place ? filesLoadedAtStart(client.id, place) : [])),
      ...notebooks,
    ];
  }

  /** For one call of `tool`, whose schema must by now be loaded. */
  open(caller: McpCaller | undefined, tool: string): Account {
    const { dataHome } = this.workspace;
    const account =
      caller && dataHome
        ? {
            contextId: contextIdOf(caller),
            log: new ContextLog(ContextLog.fileOf(dataHome, caller)),
            netChange: new NetChange(),
          }
        : this.openLifetime();
    if (this.place) chargeSchema(account.netChange, account.log, this.installation, tool);
    return account;
  }

  post({ contextId, log, netChange }: Account, agentId = DEFAULT_AGENT_ID): void {
    for (const row of netChange.takeRows({ at: this.workspace.now(), agentId, via: 'mcp', contextId }))
      this.workspace.meter({ ...row, client: this.clientOf()?.id });
    log.save();
  }

  /** A coding client that never called a tool still loaded its files and carried the tools. */
  close(): void {
    if (this.clientOf() && this.offered.length > 0 && this.servedConversation()) this.post(this.openLifetime());
  }

  get installation(): Installation {
    return { client: this.clientOf(), env: this.place?.env ?? {}, tools: this.offered };
  }

  /** Clients also start a server just to check it. A transcript settles that; without one, time must. */
  private servedConversation(): boolean {
    const isRecorded = this.place && this.clientOf()?.history?.hasOwnSession?.(siteOf(this.place));
    return isRecorded ?? Date.now() - this.startedAt > LONGEST_CHECK_MS;
  }

  /** As late as possible, because a client may run its first hook long after it starts its servers. */
  private openLifetime(): Account {
    const { place, installation } = this;
    const { client } = installation;
    const { dataHome, project, sources } = this.workspace;
    const { log } = this.lifetime;
    const account = { ...this.lifetime, netChange: new NetChange() };
    if (!place || !log.isFirst('opening')) return account;

    if (client && dataHome && isHooked(dataHome, client.id, place.cwd, this.startedAt)) {
      // Only to learn which schemas the hooks have charged.
      chargeStanding(new NetChange(), log, installation);
    } else {
      const root = sources?.root ?? project()?.path ?? place.cwd;
      openContext(account.netChange, log, {
        ...installation,
        root,
        loadedFiles: this.loadedFiles(account),
        unloadedTokens: dataHome ? unloadedTokens(dataHome, client?.id, place.cwd) : 0,
      });
    }
    return account;
  }
}
