import type { Allowance } from '../accounting/controls.js';
import { appendMeterRow, type MeterRow } from '../accounting/meter/rows.js';
import { ThriftError } from '../base/errors.js';
import { requireCount } from '../base/values.js';
import { expandPath } from '../disk/paths.js';
import { DEFAULT_BUDGET_TOKENS } from '../memory/recall/request.js';
import { remember } from '../memory/remember.js';
import { search, withRecords } from '../memory/search.js';
import type { MemoryRecord } from '../memory/store/record.js';
import { refuseIfOff, type Workspace } from '../memory/workspace.js';
import type { InMemoryMeter } from './in-memory-meter.js';
import { JsonlStore } from './jsonl-store.js';
import { recallInto, ScopedRetriever } from './scoped-retriever.js';
import type { RecallArgs, RecalledMemory, RecallResult, RememberArgs, SearchMemoryArgs } from './types.js';

export interface ThriftMcpServerOptions {
  store: JsonlStore;
  retriever?: ScopedRetriever;
  meter?: Pick<InMemoryMeter, 'record'>;
  defaultTokenBudget?: number;
  /** Append each receipt to this file. */
  meterLogPath?: string;
  /** Lowers the budget that an agent asks for. */
  resolveBudget?: (agentId: string, requested: number) => number;
}

/** The four memory tools, as methods and over stdio. */
export class ThriftMcpServer {
  private readonly workspace: Workspace;
  private readonly defaultBudgetTokens: number;

  constructor(private readonly options: ThriftMcpServerOptions) {
    const { store, retriever = new ScopedRetriever(), defaultTokenBudget = DEFAULT_BUDGET_TOKENS } = options;
    if (!(store instanceof JsonlStore && retriever instanceof ScopedRetriever)) {
      throw new ThriftError(
        'invalid_arguments',
        'ThriftMcpServer cannot use a store or retriever of your own. Pass a JsonlStore and a ScopedRetriever.',
      );
    }
    const base = retriever.workspaceOn(store);
    this.defaultBudgetTokens = requireCount('defaultTokenBudget', defaultTokenBudget);
    this.workspace = {
      ...base,
      meterPath: options.meterLogPath ? expandPath(options.meterLogPath, process.env) : base.meterPath,
      allowance: (agentId, requested) => this.lowered(agentId, base.allowance(agentId, requested)),
      meter: (row) => {
        this.record(row);
        base.meter(row);
      },
    };
  }

  remember(args: RememberArgs, now = Date.now()): MemoryRecord {
    refuseIfOff(this.workspace);
    return remember({ ...this.workspace, now: () => Number(now) }, args);
  }

  recall(
    { mode, taskId, outcome, synthetic, tokenBudget = this.defaultBudgetTokens, ...query }: RecallArgs,
    now = Date.now(),
  ): RecallResult {
    return recallInto(
      { ...this.workspace, now: () => Number(now) },
      { ...query, tokenBudget },
      { mode, taskId, outcome, synthetic },
    );
  }

  searchMemory({ agentId, sessionId, task, tags, limit }: SearchMemoryArgs = {}): RecalledMemory[] {
    const request = { agentId, sessionId, task, tags, limit, budgetTokens: Number.MAX_SAFE_INTEGER, receipt: {} };
    return withRecords(this.workspace, search(this.workspace, { ...request, metering: 'never' }).memories);
  }

  /** Resolves once connected. The process ends when stdin closes. */
  async runStdio(): Promise<void> {
    const [{ serveOverStdio }, { MEMORY_TOOLS }] = await Promise.all([
      import('../mcp/server.js'),
      import('../mcp/memory-tools.js'),
    ]);
    await serveOverStdio({
      workspace: this.workspace,
      tools: MEMORY_TOOLS,
      defaultBudgetTokens: this.defaultBudgetTokens,
    });
  }

  private lowered(agentId: string, allowance: Allowance): Allowance {
    const resolved = this.options.resolveBudget?.(agentId, allowance.budgetTokens) ?? allowance.budgetTokens;
    if (resolved >= allowance.budgetTokens) return allowance;
    return { budgetTokens: requireCount("resolveBudget's result", resolved), limitedBy: 'agent-budget' };
  }

  private record(row: MeterRow): void {
    const { meter, meterLogPath } = this.options;
    if (row.kind !== 'ledger') meter?.record(row);
    if (meterLogPath) appendMeterRow(expandPath(meterLogPath, process.env), row);
  }
}
