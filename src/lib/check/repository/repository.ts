import { ThriftError } from '../../base/errors.js';
import type { ClientId, Place } from '../../clients/client.js';
import { CLIENTS } from '../../clients/registry.js';
import { realPath } from '../../disk/files.js';
import { findCheckout } from '../../disk/git.js';
import { type Git, gitIn } from '../../disk/run-git.js';
import { readSettings, type Settings } from '../settings.js';
import { instructionFolders } from './folders.js';
import { Loads } from './loads.js';
import type { Snapshot } from './snapshot.js';
import { workingTree } from './working-tree.js';

export interface Repository {
  /** Undefined where the folder is no checkout, or git cannot read it. */
  git: Git | undefined;
  settings: Settings;
  /** Of the working tree. */
  loads: Loads;
  /** The same for another version of its files. */
  loadsOf(snapshot: Snapshot): Loads;
  warnings: string[];
}

function readTree({ cwd, env }: Place): Pick<Repository, 'git' | 'warnings'> & { snapshot: Snapshot } {
  const root = findCheckout(cwd)?.root;
  if (root === undefined) return { git: undefined, snapshot: workingTree(realPath(cwd), undefined), warnings: [] };
  const git = gitIn(root, env);
  try {
    return { git, snapshot: workingTree(root, git), warnings: [] };
  } catch (error) {
    if (!(error instanceof ThriftError)) throw error;
    const warnings = [`${error.message}\nWithout git, the files that it ignores count too.`];
    return { git: undefined, snapshot: workingTree(root, undefined), warnings };
  }
}

export function openRepository(place: Place, client?: ClientId): Repository {
  const { snapshot, git, warnings } = readTree(place);
  const settings = readSettings(snapshot);
  const clients = CLIENTS.filter(({ id }) => id === (client ?? id));
  const counts = new Map<string, number>();
  const loadsOf = (version: Snapshot): Loads =>
    new Loads(version, clients, instructionFolders(version, settings.isIgnored), counts);
  return { git, settings, loads: loadsOf(snapshot), loadsOf, warnings };
}
