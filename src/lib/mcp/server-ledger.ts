// The net ledger as an MCP server keeps it. A call belongs to the context that the tool hook names, and without
// one, to the server's own lifetime.

import { NetChange } from '../accounting/ledger/net-change.js';
import { type Installation, standingOf } from '../accounting/ledger/overhead.js';
import { unloadedTokens } from '../accounting/ledger/unloaded.js';
import { isObject, textOf } from '../base/values.js';
import type { Client, Place } from '../clients/client.js';
import { filesLoadedAtStart } from '../clients/loaded.js';
import { siteOf } from '../clients/site.js';
import { DEFAULT_AGENT_ID } from '../memory/recall/request.js';
import type { Workspace } from '../memory/workspace.js';
import { notebooksLoadedFor } from '../notebook/loaded.js';
import { type ContextKey, ContextState, contextIdOf } from '../session/context-state.js';
import { isHooked } from '../session/hooked.js';
import { chargeSchema, openContext } from '../session/opening.js';

const LONGEST_CHECK_MS = 30_000;

/** The argument `thriftCaller`, which the tool hook adds to a call. */
export interface McpCaller extends ContextKey {
  /** A sub-agent's type. */
  agentId?: string;
}

export interface Account {
  contextId: string;
  state: ContextState;
  netChange: NetChange;
}

export function callerFrom(value: unknown): McpCaller | undefined {
  if (!isObject(value)) return undefined;
  const sessionId = textOf(value.sessionId);
  return sessionId ? { sessionId, subAgentId: textOf(value.subAgentId), agentId: textOf(value.agentId) } : undefined;
}

export class ServerLedger {
  private readonly lifetime = { contextId: `mcp:${crypto.randomUUID()}`, state: new ContextState() };
  private hasOpenedLifetime = false;
  private readonly startedAt = Date.now();
  /** The names of the tools that the client was sent. */
  offered: readonly string[] = [];

  /** @param place where the client was started. Without it, only calls are counted. */
  constructor(
    private readonly workspace: Workspace,
    private readonly clientOf: () => Client | undefined,
    private readonly place?: Place,
  ) {}

  loadedFiles({ state }: Pick<Account, 'state'>, agentId?: string): string[] {
    const [client, place] = [this.clientOf(), this.place];
    // Without hooks, only a call's agent id tells which sub-agent is asking.
    const notebooks = client && place && !state.file ? notebooksLoadedFor(client, agentId, place) : [];
    return [
      ...(state.opening?.loadedFiles ?? (client && place ? filesLoadedAtStart(client.id, place) : [])),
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
            state: new ContextState(ContextState.fileOf(dataHome, caller)),
            netChange: new NetChange(),
          }
        : this.openLifetime();
    if (this.place) chargeSchema(account.netChange, account.state, this.installation, tool);
    return account;
  }

  post({ contextId, state, netChange }: Account, agentId = DEFAULT_AGENT_ID): void {
    for (const row of netChange.takeRows({ at: this.workspace.now(), agentId, via: 'mcp', contextId }))
      this.workspace.meter({ ...row, client: this.clientOf()?.id });
    state.save();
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
    const { state } = this.lifetime;
    const account = { ...this.lifetime, netChange: new NetChange() };
    if (!place || this.hasOpenedLifetime) return account;
    this.hasOpenedLifetime = true;

    if (client && dataHome && isHooked(dataHome, client.id, place.cwd, this.startedAt)) {
      // The hooks have charged these.
      state.add({ chargedSchemas: standingOf(installation).loadedTools });
    } else {
      const root = sources?.root ?? project()?.path ?? place.cwd;
      openContext(account.netChange, state, {
        ...installation,
        root,
        loadedFiles: this.loadedFiles(account),
        unloadedTokens: dataHome ? unloadedTokens(dataHome, client?.id, place.cwd) : 0,
      });
    }
    return account;
  }
}
