// Which warnings a commit had already, so that a report on a change can leave them out.
import { pathMentions } from '../audit/mentions.js';
import type { Tree } from '../audit/tree.js';
import { deadBudgets } from './cost/budgets.js';
import type { Versions } from './cost/growth.js';
import type { Problem } from './report.js';
import type { Snapshot } from './repository/snapshot.js';
import { type Budget, SETTINGS_FILE } from './settings.js';
import { loadingWarnings } from './soundness/audit.js';
import { isSilenced } from './soundness/silence.js';
import { deadRules } from './soundness/soundness.js';
import { deadComments } from './soundness/topics.js';

const textIn = (snapshot: Snapshot, name: string): string => snapshot.read(snapshot.pathOf(name))?.text ?? '';
/** Without the line, which moves with every edit above it. */
const keyOf = ({ kind, path, message }: Problem): string => [kind, path, message].join('\0');

export function oldWarnings(
  warnings: readonly Problem[],
  { before, after }: Versions,
  tree: Tree,
  budgets: readonly Budget[],
): Set<Problem> {
  if (warnings.length === 0) return new Set();
  const { snapshot } = before;
  const wasRemoved = (mention: string): boolean => {
    const tail = mention.replace(/^(\.{1,2}\/)+/, '');
    return snapshot.names.some((name) => name.includes(tail) && !after.snapshot.has(name));
  };
  const filesWith = (kind: Problem['kind']): string[] => [
    ...new Set(warnings.filter((warning) => warning.kind === kind).map(({ path }) => path)),
  ];
  // A commit's files are not on disk, so a path was missing then if it was mentioned then, and nothing like it has gone.
  const missingPaths = filesWith('missing-path').flatMap((name) =>
    pathMentions(textIn(snapshot, name)).flatMap(({ path, line }) => {
      const warning = warnings.find((one) => one.path === name && one.missing === path);
      return warning && !wasRemoved(path) ? { ...warning, line } : [];
    }),
  );
  const hasSameBudgets = textIn(snapshot, SETTINGS_FILE) === textIn(after.snapshot, SETTINGS_FILE);
  const known = [
    ...loadingWarnings(before),
    ...deadRules(before, tree),
    ...filesWith('dead-comment').flatMap((name) => deadComments(name, textIn(snapshot, name))),
    ...missingPaths,
    ...(hasSameBudgets ? deadBudgets(before, budgets) : []),
  ];
  const keys = new Set(known.filter((problem) => !isSilenced(snapshot, problem)).map(keyOf));
  return new Set(warnings.filter((warning) => keys.has(keyOf(warning))));
}
