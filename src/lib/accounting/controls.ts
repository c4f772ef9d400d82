import { errorMessage, ThriftError } from '../base/errors.js';
import { isCount, isObject, parseJsonObject } from '../base/values.js';
import { readTextFile, writeAtomically } from '../disk/files.js';
import { superprojectsOf } from '../disk/git.js';
import { SESSION_HOOK } from '../disk/hook-health.js';
import { withLock } from '../disk/lock.js';
import { asProject, belongsTo, findProject, type Project, type ProjectRef } from '../disk/project.js';

/** The owner's limits, as in control.json. Maps, because an agent may be called `constructor`. */
export interface Controls {
  killSwitch: boolean;
  agentBudgets: Map<string, number>;
  mutedAgents: Set<string>;
  projectsOff: ProjectRef[];
}

/** What an agent may be given right now. */
export interface Allowance {
  budgetTokens: number;
  /** Set when a control lowered the request. */
  limitedBy?: 'kill-switch' | 'muted' | 'agent-budget' | 'damaged-controls';
  /** For the user: what lowered it, and how to lift that. */
  notice?: string;
}

/** The control that lets the agent have nothing at all, if one does. */
export function withheldBy({ budgetTokens, limitedBy, notice }: Allowance): string | undefined {
  if (notice === PROJECT_OFF) return 'project-off';
  return budgetTokens === 0 ? limitedBy : undefined;
}

/** The name under which the controls know an agent. */
export const controlName = (agentId: string): string =>
  agentId === SESSION_HOOK.command ? SESSION_HOOK.agentId : agentId;

function damaged(controlPath: string, fault: string): ThriftError {
  const message = `${controlPath} is damaged (${fault}), so nothing is injected. Repair it, or delete it to clear all limits.`;
  return new ThriftError('damaged_controls', message);
}

function readDocument(controlPath: string): Record<string, unknown> {
  const text = readTextFile(controlPath)?.text;
  const document = text === undefined ? {} : parseJsonObject(text);
  if (!document) throw damaged(controlPath, 'not a JSON object');
  return document;
}

function isProjectRef(value: unknown): value is ProjectRef {
  if (!isObject(value) || typeof value.path !== 'string') return false;
  return [value.id, value.origin].every((name) => name === undefined || typeof name === 'string');
}

function toControls(controlPath: string, document: Record<string, unknown>): Controls {
  const { killSwitch = false, agentBudgets = {}, agentDisabled = {}, projectsOff = [] } = document;
  if (typeof killSwitch !== 'boolean') throw damaged(controlPath, 'killSwitch is not true or false');
  if (!isObject(agentBudgets) || !Object.values(agentBudgets).every(isCount)) {
    throw damaged(controlPath, 'agentBudgets does not map agents to whole numbers');
  }
  if (!isObject(agentDisabled) || !Object.values(agentDisabled).every((value) => typeof value === 'boolean')) {
    throw damaged(controlPath, 'agentDisabled does not map agents to true or false');
  }
  if (!Array.isArray(projectsOff) || !projectsOff.every(isProjectRef)) {
    throw damaged(controlPath, 'projectsOff is not a list of projects, each with a path');
  }
  return {
    killSwitch,
    projectsOff,
    agentBudgets: new Map(
      Object.entries(agentBudgets as Record<string, number>).map(([id, cap]) => [controlName(id), cap]),
    ),
    mutedAgents: new Set(
      Object.keys(agentDisabled)
        .filter((agentId) => agentDisabled[agentId])
        .map(controlName),
    ),
  };
}

/** A missing file means no limits. A damaged one throws, since it may have held the kill switch. */
export function readControls(controlPath: string): Controls {
  return toControls(controlPath, readDocument(controlPath));
}

/** Applies `change` to the current file under its lock, keeping keys that this version does not know. */
export function updateControls(controlPath: string, change: (controls: Controls) => void): Controls {
  return withLock(controlPath, () => {
    const document = readDocument(controlPath);
    const controls = toControls(controlPath, document);
    change(controls);
    const updated = {
      ...document,
      killSwitch: controls.killSwitch,
      agentBudgets: Object.fromEntries(controls.agentBudgets),
      agentDisabled: Object.fromEntries([...controls.mutedAgents].map((agentId) => [agentId, true])),
      projectsOff: controls.projectsOff.length > 0 ? controls.projectsOff : undefined,
    };
    writeAtomically(controlPath, `${JSON.stringify(updated, null, 2)}\n`, 'private');
    return controls;
  });
}

/** The entries that switch a project off. It may be a folder's project, or the one that a memory records. */
export function switchesOver({ projectsOff }: Controls, project: Project, userHome?: string): ProjectRef[] {
  // A submodule is given its superproject's files and topics.
  const around = projectsOff.length > 0 ? [asProject(project), ...superprojectsOf(project.path).map(findProject)] : [];
  return projectsOff.filter((off) => around.some((one) => off.path === one.path || belongsTo(off, one, userHome)));
}

export function isProjectOff(controls: Controls, project: Project, userHome?: string): boolean {
  return switchesOver(controls, project, userHome).length > 0;
}

export const PROJECT_OFF =
  'Thrift is off for this project, so nothing is recalled or saved. The user can run "thrift on" to change that.';

/** Reads the file anew on every call. A damaged one is for `allowanceFor` to report. */
export function isSwitchedOff(controlPath: string, project: () => Project | undefined, userHome?: string): boolean {
  let controls: Controls;
  try {
    controls = readControls(controlPath);
  } catch {
    return false;
  }
  const here = controls.projectsOff.length > 0 ? project() : undefined;
  return here !== undefined && isProjectOff(controls, here, userHome);
}

/** Reads the file anew on every call, so that a change binds a running server at once. Never throws. */
export function allowanceFor(controlPath: string, agentId: string, requestedTokens: number): Allowance {
  let controls: Controls;
  try {
    controls = readControls(controlPath);
  } catch (error) {
    return { budgetTokens: 0, limitedBy: 'damaged-controls', notice: errorMessage(error) };
  }
  if (controls.killSwitch) {
    const notice = 'The kill switch is on, so nothing is injected. Lift it with "thrift panel kill off".';
    return { budgetTokens: 0, limitedBy: 'kill-switch', notice };
  }
  if (controls.mutedAgents.has(controlName(agentId))) {
    const notice = `Agent ${agentId} is muted, so nothing is injected. Lift it with "thrift panel unmute ${agentId}".`;
    return { budgetTokens: 0, limitedBy: 'muted', notice };
  }
  const cap = controls.agentBudgets.get(controlName(agentId));
  if (cap === undefined || cap >= requestedTokens) return { budgetTokens: requestedTokens };
  const notice = `The owner caps agent ${agentId} at ${cap} tokens. Lift it with "thrift panel budget ${agentId} clear".`;
  return { budgetTokens: cap, limitedBy: 'agent-budget', notice };
}
