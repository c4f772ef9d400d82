// Where notebooks lie. Recall and the notebook tools must agree on it.

import path from 'node:path';
import { DEFAULT_CLIENT } from '../../clients/registry.js';
import { namesInside } from '../../disk/guard.js';

export const NOTEBOOK_FILE = 'MEMORY.md';

/** `+` and `#` tell `c++` from `c#`. */
const SEPARATORS = /[^\p{L}\p{M}\p{N}\p{Extended_Pictographic}\p{Regional_Indicator}_+#]+/gu;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)$/;

/** "My Agent" is `my-agent`. The result is one step of a path on any system, or empty. */
export function notebookName(agent: string): string {
  const name = agent.normalize('NFKC').toLowerCase().replace(SEPARATORS, '-').replace(/^-|-$/g, '');
  return WINDOWS_DEVICE.test(name) ? `${name}-agent` : name;
}

/** The folder that holds every agent's folder. */
export function notebooksIn(folder: string): string {
  return path.join(folder, DEFAULT_CLIENT.agents.notebooksFolder);
}

/** The agent's existing folders in `folder`, the normalised spelling first. Claude Code keeps a name's capitals. */
export function notebookFoldersIn(folder: string, agent: string): string[] {
  const entries = namesInside(folder, notebooksIn(folder));
  // Most projects have no such folder, and compiling the name's pattern would slow their hooks.
  if (entries.length === 0) return [];
  const name = notebookName(agent);
  return entries
    .filter((entry) => name !== '' && notebookName(entry) === name)
    .sort((a, b) => Number(b === name) - Number(a === name))
    .map((entry) => path.join(notebooksIn(folder), entry));
}
