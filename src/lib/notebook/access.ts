// What binds and counts every reading of a notebook: the owner's controls and the meter.

import { type Allowance, allowanceFor, readControls } from '../accounting/controls.js';
import { appendMeterRow, type MeterRow, meteredProject } from '../accounting/meter/rows.js';
import { errorMessage } from '../base/errors.js';
import { findProject } from '../disk/project.js';
import { notebookName } from '../memory/sources/notebook-folders.js';
import type { NotebookPlace } from './place.js';

export interface Reader {
  agent?: string;
  /** Fields for the meter row. */
  receipt: Pick<MeterRow, 'via' | 'contextId'>;
}

function controlledAgents(controlPath: string): string[] {
  try {
    const { agentBudgets, mutedAgents } = readControls(controlPath);
    return [...agentBudgets.keys(), ...mutedAgents];
  } catch {
    // `allowanceFor` reports the damage.
    return [];
  }
}

/** A limit on "QA Tester" binds `qa-tester` too, since both names open the same notebook. */
export function notebookAllowance({ paths }: NotebookPlace, agent: string, requestedTokens?: number): Allowance {
  const spellings = controlledAgents(paths.controlPath).filter((id) => notebookName(id) === agent);
  return [agent, ...spellings]
    .map((id) => allowanceFor(paths.controlPath, id, requestedTokens ?? Number.MAX_SAFE_INTEGER))
    .reduce((lowest, next) => (next.budgetTokens < lowest.budgetTokens ? next : lowest));
}

/** Returns warnings: a meter that cannot be written must not cost the agent its notebook. */
export function meterReading(place: NotebookPlace, row: Omit<MeterRow, 'at' | 'savedTokens'>): string[] {
  try {
    const savedTokens = row.baselineTokens - row.injectedTokens;
    const project = meteredProject(findProject(place.root));
    appendMeterRow(place.paths.meterPath, { at: place.now(), ...row, savedTokens, project });
    return [];
  } catch (error) {
    return [`The receipt was not saved. ${errorMessage(error)}`];
  }
}
