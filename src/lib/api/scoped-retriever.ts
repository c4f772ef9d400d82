import { allowanceFor, isSwitchedOff, PROJECT_OFF } from '../accounting/controls.js';
import { appendMeterRow, meteredProject } from '../accounting/meter/rows.js';
import { ThriftError } from '../base/errors.js';
import { expandPath } from '../disk/paths.js';
import { findProject, type Project } from '../disk/project.js';
import { recall } from '../memory/recall/recall.js';
import { DEFAULT_BUDGET_TOKENS, type RecallRequest } from '../memory/recall/request.js';
import { withRecords } from '../memory/search.js';
import { requireFolder, type Workspace } from '../memory/workspace.js';
import { JsonlStore } from './jsonl-store.js';
import type { RecallQuery, RecallResult } from './types.js';

/** The library touches only the paths it is given. */
export interface ScopedRetrieverOptions {
  /** Also recall from the instruction files of the project in this folder. */
  fileRoot?: string;
  /** Obey the owner's limits in this control.json. */
  controlPath?: string;
  /** Append each receipt to this file. */
  meterLogPath?: string;
}

/** @internal */
export function recallInto(
  workspace: Workspace,
  query: RecallQuery,
  labels: RecallRequest['receipt'] = {},
): RecallResult {
  const { agentId, sessionId, task, tags, tokenBudget = DEFAULT_BUDGET_TOKENS } = query;
  const request = { agentId, sessionId, task, tags, budgetTokens: tokenBudget };
  const { text, memories, receipt, allowance } = recall(workspace, {
    ...request,
    receipt: { via: 'library', ...labels },
  });
  return {
    memories: withRecords(workspace, memories),
    text,
    ...receipt,
    ...(allowance.notice && { note: allowance.notice }),
  };
}

export class ScopedRetriever {
  constructor(private readonly options: ScopedRetrieverOptions = {}) {}

  recall(store: JsonlStore, query: RecallQuery): RecallResult {
    return recallInto(this.workspaceOn(store), query);
  }

  /** @internal */
  workspaceOn(store: JsonlStore): Workspace {
    if (!(store instanceof JsonlStore)) {
      throw new ThriftError('invalid_arguments', 'ScopedRetriever cannot use a store of your own. Pass a JsonlStore.');
    }
    const expand = (file: string | undefined): string | undefined => file && expandPath(file, process.env);
    const [fileRoot, controlPath, meterLogPath] = [
      this.options.fileRoot,
      this.options.controlPath,
      this.options.meterLogPath,
    ].map(expand);
    const place = (): Project | undefined => store.project() ?? (fileRoot ? findProject(fileRoot) : undefined);
    const isOff = (): boolean => !!controlPath && isSwitchedOff(controlPath, place);
    return {
      store: store.store,
      project: () => store.project(),
      sources: fileRoot ? { root: requireFolder(fileRoot), cwd: fileRoot } : undefined,
      allowance: (agentId, budgetTokens) => {
        if (isOff()) return { budgetTokens: 0, notice: PROJECT_OFF };
        return controlPath ? allowanceFor(controlPath, agentId, budgetTokens) : { budgetTokens };
      },
      isOff,
      meter: (row) => {
        const project = meterLogPath ? store.project() : undefined;
        if (meterLogPath) appendMeterRow(meterLogPath, { ...row, project: project && meteredProject(project) });
      },
      meterPath: meterLogPath,
      now: Date.now,
    };
  }
}
