import fs from 'node:fs';
import { isSwitchedOff, readControls } from '../accounting/controls.js';
import { fileError } from '../base/errors.js';
import type { Place } from '../clients/client.js';
import { realPath, statOrNothing } from '../disk/files.js';
import { type HookFailure, hookLogFiles, readHookFailures } from '../disk/hook-health.js';
import { foldersUpFrom, type ThriftPaths, userHome } from '../disk/paths.js';
import { findProject } from '../disk/project.js';
import { MemoryStore, type StoreOptions } from '../memory/memory-store.js';
import { plural, preview } from '../text/display.js';
import { type Check, type Finding, ok, problem, runCheck, splitAdvice, warning } from './check.js';
import { checkTuning } from './tune-checks.js';
import { checkWiring } from './wiring-checks.js';

const RECENT_DAYS = 7;
const FAILURES_SHOWN = 5;
const BAD_LINES_SHOWN = 5;
const LOCK_WAIT_MS = 5000;

export interface DoctorRequest extends Place {
  paths: ThriftPaths;
  now: number;
  onProgress?: StoreOptions['onProgress'];
}

export interface Diagnosis {
  /** No check found a problem. Warnings do not count. */
  healthy: boolean;
  checks: Check[];
}

/** Tests the file or, if it does not exist yet, the folder that it would be made in. */
function requireWritable(file: string): void {
  const existing = foldersUpFrom(file).find(statOrNothing) ?? file;
  try {
    if (existing === file) fs.closeSync(fs.openSync(file, 'r+'));
    // The final dot makes this fail on a file that stands where a folder should.
    else fs.accessSync(`${existing}/.`, fs.constants.W_OK);
  } catch (error) {
    throw fileError('write', file, error);
  }
}

function checkStore(store: MemoryStore, { storePath, meterPath }: ThriftPaths): Finding {
  for (const file of [storePath, meterPath]) requireWritable(file);
  // Throws where libsql has no build.
  new MemoryStore().badLines();
  if (!statOrNothing(storePath)) return ok(`Nothing is stored yet; memories will go to ${storePath}.`);
  const [row] = store.read((db) => db.all<{ count: number }>('SELECT count(*) AS count FROM records'));
  const stored = `${plural(row?.count ?? 0, 'memory', 'memories')} in ${storePath}`;
  const bad = store.badLines();
  if (bad.length === 0) return ok(`${stored}.`);
  const where = `line ${bad.slice(0, BAD_LINES_SHOWN).join(', ')}${bad.length > BAD_LINES_SHOWN ? ', …' : ''}`;
  return warning(
    `${stored}, and ${plural(bad.length, 'unreadable line')} (${where}).`,
    'Run "thrift compact" to set them aside.',
  );
}

/** Reading through the store brings the index up to date, and replaces it if it cannot be opened. */
function checkIndex(store: MemoryStore): Finding {
  const [row] = store.read((db) => db.all<{ quick_check: string }>('PRAGMA quick_check(1)'));
  const { path, fallbackReason } = store.index;
  if (fallbackReason)
    return problem(
      `${path} cannot be used (${fallbackReason}), so every call indexes from scratch.`,
      'Delete it, and check that its folder is writable.',
    );
  if (row?.quick_check !== 'ok') return problem(`${path} is damaged.`, 'Delete it; it is rebuilt from the store.');
  return ok(`${path} is up to date.`);
}

function checkControls(controlPath: string): Finding {
  const { killSwitch, mutedAgents, agentBudgets } = readControls(controlPath);
  if (killSwitch) return warning('The kill switch is on, so nothing is injected.', 'Run "thrift panel kill off".');
  if (mutedAgents.size > 0)
    return warning(`Muted: ${[...mutedAgents].join(', ')}.`, 'Run "thrift panel unmute AGENT".');
  return ok(agentBudgets.size > 0 ? `${plural(agentBudgets.size, 'agent')} with a budget.` : 'No limits are set.');
}

function checkSwitch(controlPath: string, { cwd, env }: Place): Finding[] {
  if (!isSwitchedOff(controlPath, () => findProject(cwd), realPath(userHome(env)))) return [];
  return [
    warning('Thrift is off for this project: no hook acts, and MCP neither recalls nor saves.', 'Run "thrift on".'),
  ];
}

function checkFailures(home: string, now: number): Finding[] {
  const kinds = new Map<string, { last: HookFailure; count: number }>();
  for (const failure of readHookFailures(home).filter(({ at }) => at <= now && now - at < RECENT_DAYS * 86_400_000)) {
    const key = `${failure.hook} ${failure.code}`;
    kinds.set(key, { last: failure, count: (kinds.get(key)?.count ?? 0) + 1 });
  }
  const newest = [...kinds.values()].sort((one, other) => other.last.at - one.last.at).slice(0, FAILURES_SHOWN);
  if (newest.length === 0) return [ok(`None in the last ${RECENT_DAYS} days.`)];
  return newest.map(({ last, count }) => {
    const otherwise = last.message.startsWith('--')
      ? "Correct that flag in the client's hook settings."
      : `If it goes on, report it with ${hookLogFiles(home)[1]}.`;
    const [cause, fix = otherwise] = splitAdvice(preview(last.message.split('\n')[0] ?? '', 400));
    const when = new Date(last.at).toISOString().slice(0, 16).replace('T', ' ');
    return warning(`${last.hook} failed ${plural(count, 'time')}, last at ${when} UTC: ${cause}`, fix);
  });
}

export function diagnose({ paths, now, onProgress, ...place }: DoctorRequest): Diagnosis {
  const store = new MemoryStore({ path: paths.storePath, waitMs: LOCK_WAIT_MS, onProgress });
  const checks = [
    ...checkWiring(place),
    ...runCheck('Tuning', () => checkTuning(place)),
    ...runCheck('Store', () => checkStore(store, paths)),
    ...runCheck('Index', () => (statOrNothing(paths.storePath)?.isFile() ? checkIndex(store) : [])),
    ...runCheck('Controls', () => checkControls(paths.controlPath)),
    ...runCheck('Project', () => checkSwitch(paths.controlPath, place)),
    ...runCheck('Hook errors', () => checkFailures(paths.home, now)),
  ];
  store.index.close();
  return { healthy: checks.every(({ status }) => status !== 'problem'), checks };
}
