import path from 'node:path';
import { isProjectOff, readControls } from '../../accounting/controls.js';
import { ThriftError } from '../../base/errors.js';
import { type Environment, isObject } from '../../base/values.js';
import { DerivedDatabase, recreateTables } from '../../disk/derived-database.js';
import { readTextFile, realPath, writeAtomically } from '../../disk/files.js';
import { normaliseRemote, remotesOf } from '../../disk/git.js';
import { withLock } from '../../disk/lock.js';
import { expandPath } from '../../disk/paths.js';
import type { ProjectRef } from '../../disk/project.js';
import type { Sqlite } from '../../disk/sqlite.js';
import type { Workspace } from '../../memory/workspace.js';
import { describeConflict, type Exchange, noCounts, type SyncReport } from './exchange.js';
import { addOrigins } from './origins.js';
import { readFiles, receive } from './receive.js';
import { type ChangeFile, Remote, withoutCredentials } from './remote.js';
import { send } from './send.js';
import { commitInVersion1, type Sides, STATE_SCHEMA, SyncState } from './state.js';

const PUSH_ATTEMPTS = 8;
const PROJECTS_NAMED = 3;

export interface SyncRequest {
  /** A git URL or path. By default the one used last. */
  remote?: string;
  controlPath: string;
  env: Environment;
  onProgress?: Exchange['onProgress'];
}

function requireRemote(workspace: Workspace, given: string, env: Environment): string {
  if (!/^[^-\p{Cc}]\P{Cc}*$/u.test(given)) {
    throw new ThriftError('invalid_remote', `${JSON.stringify(given)} is not a git address. Give a URL or a path.`);
  }
  const url = /^[^/\\]{2,}:/.test(given) ? given : expandPath(given, env);
  const project = workspace.project();
  const own = project?.gitFolder && remotesOf({ root: project.path, commonFolder: project.gitFolder }).values();
  if (own && [...own, project.path].includes(normaliseRemote(url, project.path))) {
    const risk = "That is this project's own repository, whose readers would get all your memories.";
    throw new ThriftError('invalid_remote', `${risk} Name a private one, or sync from another folder if you mean it.`);
  }
  return url;
}

function fetchFiles(exchange: Exchange, files: readonly ChangeFile[], commit: string | undefined): void {
  const { state } = exchange;
  const lastFile = Math.max(state.position.lastFile, files.at(-1)?.number ?? 0);
  state.addFetched(readFiles(exchange, files), { commit, lastFile });
}

/** Brings the state up to `head`. */
function catchUp(exchange: Exchange, db: Sqlite, head: string | undefined): void {
  const { state, remote, report } = exchange;
  const { sending } = state.position;
  if (sending && remote.isAncestor(sending.commit, head)) state.confirmSent(sending);
  let files = remote.filesSince(state.position.commit, head);
  if (!files) {
    report.warnings.push('The remote no longer has the history of the last sync, so every memory was compared again.');
    // If the log has gone back too, only the state still knows what the remote has lost.
    if (!exchange.isNewRemote) receive(exchange);
    db.transaction('write', () => recreateTables(db, STATE_SCHEMA));
    files = remote.filesSince(undefined, head) ?? [];
  }
  fetchFiles(exchange, files, head);
}

/** Rebuilds the base that an earlier release had reached, since its log may not tell what it had seen. */
function resumeAt(exchange: Exchange, commit: string, head: string | undefined): void {
  const { state, remote } = exchange;
  if (!remote.isAncestor(commit, head)) return;
  fetchFiles(exchange, remote.filesSince(undefined, commit) ?? [], commit);
  state.agreeOnFetched();
}

function exchangeChanges(exchange: Exchange, db: Sqlite, firstHead: string | undefined): void {
  const { state, remote } = exchange;
  for (let head = firstHead, attempt = 1; ; attempt++) {
    catchUp(exchange, db, head);
    receive(exchange);
    const refusal = send(exchange);
    if (!refusal) return;
    const hadWrongHash = remote.changeHashAfter(refusal);
    head = remote.fetch();
    if ((head === state.position.commit && !hadWrongHash) || attempt === PUSH_ATTEMPTS) throw refusal;
  }
}

function waitingTest(isOff: (project: ProjectRef) => boolean, report: SyncReport): Exchange['mustWait'] {
  const answers = new Map<string, boolean>();
  const waiting = new Set<string>();
  const isHeld = (project: unknown): boolean => {
    if (!isObject(project) || typeof project.path !== 'string') return false;
    const key = JSON.stringify(project);
    if (!answers.has(key)) answers.set(key, isOff(project as unknown as ProjectRef));
    return answers.get(key) === true;
  };
  return ({ id, base, mine, fetched }: Sides) => {
    if (![base, mine, fetched].some((version) => version?.value && isHeld(version.value.project))) return false;
    report.waiting = waiting.add(id).size;
    return true;
  };
}

function originWarning(projects: readonly ProjectRef[]): string {
  const paths = [...new Set(projects.map((project) => project.path))];
  const more = paths.length > PROJECTS_NAMED ? ` and ${paths.length - PROJECTS_NAMED} more` : '';
  const advice = 'They know a project by its git remote named origin, so add one and sync again.';
  return `Other machines may not recognise ${paths.slice(0, PROJECTS_NAMED).join(', ')}${more}. ${advice}`;
}

/** They are settled already, so no later sync would tell of them. */
function withConflicts(error: unknown, { conflicts }: SyncReport): unknown {
  if (!(error instanceof ThriftError) || conflicts.length === 0) return error;
  return new ThriftError(error.code, [error.message, ...conflicts.map(describeConflict)].join('\n'));
}

/** Takes in the other machines' changes, then sends this one's. Safe to stop at any point and run again. */
export function sync(workspace: Workspace, { remote: given, controlPath, env, onProgress }: SyncRequest): SyncReport {
  const { store } = workspace;
  const logPath = store.path;
  if (logPath === undefined) throw new ThriftError('not_stored', 'A store in memory cannot sync. Give it a path.');
  const folder = `${realPath(logPath)}.sync`;
  const remoteFile = path.join(folder, 'remote');
  const remembered = readTextFile(remoteFile)?.text.trim();
  const url = given === undefined || given === remembered ? remembered : requireRemote(workspace, given, env);
  if (!url) {
    const advice = 'Create an empty private git repository, then run "thrift sync URL" on each machine.';
    throw new ThriftError('no_remote', `No remote is set. ${advice}`);
  }
  const controls = readControls(controlPath);
  const isOff = (project: ProjectRef): boolean => isProjectOff(controls, project, workspace.userHome);

  const statePath = path.join(folder, 'state');
  return withLock(statePath, () => {
    const remote = new Remote(url, path.join(folder, 'git'), env);
    remote.prepare();
    const head = remote.fetch();
    const isNewRemote = url !== remembered;
    if (isNewRemote) writeAtomically(remoteFile, `${url}\n`, 'private');

    const report: SyncReport = {
      remote: withoutCredentials(url),
      received: noCounts(),
      sent: noCounts(),
      conflicts: [],
      merged: 0,
      secrets: [],
      waiting: 0,
      warnings: [],
    };
    const withoutOrigin = addOrigins(store).filter((project) => !isOff(project));
    const mustWait = waitingTest(isOff, report);
    const earlierCommit = commitInVersion1(statePath);
    const database = new DerivedDatabase(STATE_SCHEMA, () => statePath);
    try {
      database.use((db) => {
        const state = new SyncState(db, logPath);
        const exchange = { store, state, remote, isNewRemote, report, now: workspace.now(), mustWait, onProgress };
        if (earlierCommit) resumeAt(exchange, earlierCommit, head);
        exchangeChanges(exchange, db, head);
      });
    } catch (error) {
      throw withConflicts(error, report);
    } finally {
      database.close();
    }
    if (withoutOrigin.length > 0 && report.sent.added > 0) report.warnings.push(originWarning(withoutOrigin));
    return report;
  });
}
