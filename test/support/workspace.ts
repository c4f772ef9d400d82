import { resolvePaths } from '../../src/lib/disk/paths.js';
import { recall } from '../../src/lib/memory/recall/recall.js';
import { remember } from '../../src/lib/memory/remember.js';
import { openWorkspace } from '../../src/lib/memory/workspace.js';

/** The functions behind the commands, on a sandbox's files but in this process, which is far quicker. */
export function memoryIn(sandbox, cwd = sandbox.project, options = {}) {
  const workspace = openWorkspace({ paths: resolvePaths({}, sandbox.env), cwd, env: sandbox.env, ...options });
  const ask = (task, request = {}) =>
    recall(workspace, { task, budgetTokens: 2000, receipt: { via: 'cli' }, ...request });
  return {
    workspace,
    remember: (text, request = {}) => remember(workspace, { text, ...request }),
    recall: ask,
    texts: (task = undefined, request = {}) => ask(task, request).memories.map(({ text }) => text),
  };
}
