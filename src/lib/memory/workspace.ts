import { type Allowance, allowanceFor, isSwitchedOff, PROJECT_OFF } from '../accounting/controls.js';
import { appendMeterRow, type MeterRow, meteredProject } from '../accounting/meter/rows.js';
import { ThriftError } from '../base/errors.js';
import { type Environment, requireSwitch } from '../base/values.js';
import { realPath, statOrNothing } from '../disk/files.js';
import { expandPath, type ThriftPaths, userHome } from '../disk/paths.js';
import { findProject, type Project } from '../disk/project.js';
import { MemoryStore, type StoreOptions } from './memory-store.js';
import type { SourcePlace } from './sources/discover.js';

/** All that remember and recall touch. Each surface builds one and hands it down. */
export interface Workspace {
  store: MemoryStore;
  /** Read at each call: another process may have given the project its id since. */
  project(): Project | undefined;
  /** Absent when recall from files is off. */
  sources?: SourcePlace;
  userHome?: string;
  /** Thrift's own folder, which is never a source. */
  dataHome?: string;
  allowance(agentId: string, requestedTokens: number): Allowance;
  /** Whether `thrift off` holds here. It binds hooks and tools, but not what the owner types. */
  isOff(): boolean;
  meter(row: MeterRow): void;
  /** Where past recalls can be looked up. */
  meterPath?: string;
  now(): number;
}

/** What listing, reviewing and removing need. The panel has this much without being in a project. */
export type OwnerView = Pick<
  Workspace,
  'store' | 'project' | 'now' | 'userHome' | 'meterPath' | 'sources' | 'dataHome'
>;

export interface WorkspaceOptions extends Omit<StoreOptions, 'path'> {
  paths: ThriftPaths;
  cwd: string;
  env: Environment;
  /** The project to work in, instead of the one around `cwd`. */
  fileRoot?: string;
  fileMemory?: boolean;
}

export function requireFolder(folder: string): string {
  if (statOrNothing(folder)?.isDirectory()) return realPath(folder);
  throw new ThriftError(
    'invalid_file_root',
    `The file root ${folder} is not a folder. Check --file-root and THRIFT_FILE_ROOT.`,
  );
}

export function refuseIfOff(workspace: Workspace): void {
  if (workspace.isOff()) throw new ThriftError('project_off', PROJECT_OFF);
}

export function openWorkspace({ paths, cwd, env, fileRoot, fileMemory, ...storeOptions }: WorkspaceOptions): Workspace {
  const namedRoot = fileRoot || env.THRIFT_FILE_ROOT;
  const root = namedRoot ? requireFolder(expandPath(namedRoot, env)) : undefined;
  const readsFiles = fileMemory ?? requireSwitch('THRIFT_FILE_MEMORY', env.THRIFT_FILE_MEMORY || '1');
  const project = (): Project => findProject(root ?? cwd);
  const home = realPath(userHome(env));
  return {
    store: new MemoryStore({ ...storeOptions, path: paths.storePath }),
    project,
    sources: readsFiles ? { root: root ?? project().path, cwd } : undefined,
    userHome: home,
    dataHome: paths.home,
    allowance: (agentId, requestedTokens) => allowanceFor(paths.controlPath, agentId, requestedTokens),
    isOff: () => isSwitchedOff(paths.controlPath, project, home),
    meter: (row) => appendMeterRow(paths.meterPath, { ...row, project: meteredProject(project()) }),
    meterPath: paths.meterPath,
    now: Date.now,
  };
}
