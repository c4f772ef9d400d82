// Where a client's own scoped rule holds a copy of a topic.
import path from 'node:path';
import type { Client, ClientWith } from '../clients/client.js';
import { clientsWith } from '../clients/registry.js';
import { statOrNothing } from '../disk/files.js';
import { portablePath } from '../disk/paths.js';

export type NativeClient = ClientWith<'nativeRules'>;

export const COPY_PREFIX = 'thrift-';

/** All paths are from the project's root. @param folder the one that holds the topic's `.thrift`. */
export function nativeFolderOf({ nativeRules }: NativeClient, folder: string): string {
  return path.posix.join(nativeRules.isRootOnly ? '.' : folder, nativeRules.folder);
}

export function nativeCopyPath(client: NativeClient, folder: string, topic: string): string {
  const { isRootOnly, extension } = client.nativeRules;
  const owner = isRootOnly && folder !== '.' ? `${folder.replaceAll('/', '-')}-` : '';
  return `${nativeFolderOf(client, folder)}/${COPY_PREFIX}${owner}${path.posix.basename(topic, '.md')}${extension}`;
}

/** Some clients read another's rules too. */
export const readsRulesOf = ({ instructions }: Client, writer: NativeClient): boolean =>
  !!instructions.ruleFolders?.includes(writer.nativeRules.folder);

/** Whether the client loads this topic by itself, at a matching file. The paths are absolute. */
export function hasNativeCopy(client: Client, root: string, folder: string, topic: string): boolean {
  return clientsWith('nativeRules')
    .filter((writer) => readsRulesOf(client, writer))
    .map((writer) => nativeCopyPath(writer, portablePath(root, folder) || '.', path.basename(topic)))
    .some((file) => statOrNothing(path.join(root, file)));
}
