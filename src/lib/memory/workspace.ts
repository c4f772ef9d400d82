import { type Allowance, allowanceFor } from '../accounting/controls.js';
import { appendMeterRow, type MeterRow } from '../accounting/meter/rows.js';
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
  meter(row: MeterRow): void;
  now(): number;
}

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

export function openWorkspace({ paths, cwd, env, fileRoot, fileMemory, ...storeOptions }: WorkspaceOptions): Workspace {
  const namedRoot = fileRoot || env.THRIFT_FILE_ROOT;
  const root = namedRoot ? requireFolder(expandPath(namedRoot, env)) : undefined;
  const readsFiles = fileMemory ?? requireSwitch('THRIFT_FILE_MEMORY', env.THRIFT_FILE_MEMORY || '1');
  const project = (): Project => findProject(root ?? cwd);
  return {
    store: new MemoryStore({ ...storeOptions, path: paths.storePath }),
    project,
    sources: readsFiles ? { root: root ?? project().path, cwd } : undefined,
    userHome: realPath(userHome(env)),
    dataHome: paths.home,
    allowance: (agentId, requestedTokens) => allowanceFor(paths.controlPath, agentId, requestedTokens),
    meter: (row) => appendMeterRow(paths.meterPath, row),
    now: Date.now,
  };
}
