// A client may load a package's own instruction file when the agent first opens a file there. If that file is slimmed,
// this is the moment at which it saves anything.
import path from 'node:path';
import { filesLoadedBelow } from '../clients/loaded.js';
import { isInside, portablePath } from '../disk/paths.js';
import { readSlimmed } from '../topics/slimmed.js';
import type { HookContext } from './context.js';
import type { Topic } from './delivery/topic.js';
import { cachedSaving } from './topic-cache.js';

/** The absolute folders of the slimmed packages that hold any of `files`, and in which the session did not start. */
export function packagesOf(root: string, topics: readonly Topic[], files: readonly string[]): string[] {
  const folders = topics.flatMap(({ folder, isUnbounded }) => (isUnbounded ? path.join(root, folder) : []));
  return [...new Set(folders)].filter((folder) => files.some((file) => isInside(folder, file)));
}

/** For packages in which the agent has opened a file in a way that makes its client look for instructions. */
export function creditPackages({ call, state, netChange, root, hasOpened }: HookContext, packages: string[]): void {
  const folders = packages.filter((folder) => state.addNew('creditedPackages', folder));
  if (folders.length === 0) return;
  const place = { cwd: call.input.launchFolder, env: call.env };
  const slimmed = filesLoadedBelow(call.client.id, place, folders).flatMap((file) => readSlimmed(file, root) ?? []);
  for (const one of slimmed) {
    const { movedTokens, indexTokens } = cachedSaving(call, one);
    netChange.credit('slim', movedTokens);
    netChange.charge('index', indexTokens);
  }
  if (!hasOpened) netChange.creditGrounds = { loaded: slimmed.map(({ file }) => portablePath(root, file)) };
}
