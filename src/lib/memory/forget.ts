import { ThriftError } from '../base/errors.js';
import type { Workspace } from './workspace.js';

export interface Forgotten {
  id: string;
  text: string;
}

const LINES_OF_A_FILE = /^(.+):\d+-\d+$/;

export function forget(workspace: Workspace, idOrPrefix: string): Forgotten {
  const file = LINES_OF_A_FILE.exec(idOrPrefix)?.[1];
  if (file)
    throw new ThriftError(
      'not_stored',
      `That text is in ${file}, which Thrift only reads. Edit the file to remove it.`,
    );
  const { id, text } = workspace.store.remove(idOrPrefix);
  return { id, text };
}
