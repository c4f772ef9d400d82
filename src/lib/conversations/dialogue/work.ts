// Where the work stands, as lists: tasks, files, commands and jobs.
import path from 'node:path';
import { isInside, portablePath } from '../../disk/paths.js';
import { countTokens } from '../../text/tokens.js';
import { type Dialogue, entriesOf, openTasksOf, runningJobsOf } from './dialogue.js';
import { inline } from './quote.js';

const MAX_ITEMS = 20;
const MAX_COMMANDS = 6;
const ITEM_CHARACTERS = 160;

export interface WorkList {
  label: string;
  items: string[];
  separator: string;
  /** Its first items matter most, and not its last. */
  isQueue?: boolean;
}

/** Each once, the latest last. */
const latest = (items: readonly string[]): string[] => [...new Set(items.toReversed())].reverse();

export function editedFilesOf(dialogue: Dialogue): string[] {
  const { folder } = dialogue;
  const shown = (file: string): string =>
    folder && path.isAbsolute(file) && isInside(folder, file) ? portablePath(folder, file) : file;
  const failed = new Set(entriesOf(dialogue, 'failure').map(({ callId }) => callId));
  const files = entriesOf(dialogue, 'step').flatMap(({ callId, edited }) => (failed.has(callId) ? [] : edited));
  return latest(latest(files).map(shown));
}

export const branchOf = (dialogue: Dialogue): string | undefined => entriesOf(dialogue, 'branch').at(-1)?.name;

export function tasksAndFiles(dialogue: Dialogue): WorkList[] {
  const tasks = openTasksOf(dialogue).map(({ text, status }) => `${text}${status === 'in_progress' ? ' (begun)' : ''}`);
  return [
    { label: 'Open tasks:\n- ', items: tasks, separator: '\n- ', isQueue: true },
    { label: 'Files edited: ', items: editedFilesOf(dialogue), separator: ', ' },
  ];
}

export function allWork(dialogue: Dialogue): WorkList[] {
  const commands = latest(entriesOf(dialogue, 'step').flatMap(({ command }) => command ?? []));
  return [
    { label: 'Branch: ', items: [branchOf(dialogue) ?? []].flat(), separator: '' },
    ...tasksAndFiles(dialogue),
    { label: 'Last commands:\n- ', items: commands.slice(-MAX_COMMANDS), separator: '\n- ' },
    { label: 'Started in the background, and not seen to end:\n- ', items: runningJobsOf(dialogue), separator: '\n- ' },
  ];
}

/** As many of each list's items as the budget allows. */
export function renderWork(lists: readonly WorkList[], budgetTokens: number, clean = (text: string) => text): string {
  for (let count = MAX_ITEMS; count > 0; count = Math.floor(count * 0.7)) {
    const lines = lists
      .filter(({ items }) => items.length > 0)
      .map(({ label, items, separator, isQueue }) => {
        const kept = isQueue ? items.slice(0, count) : items.slice(-count);
        const shown = kept.map((item) => inline(clean(item), ITEM_CHARACTERS));
        const rest = items.length > count ? [`and ${items.length - count} more`] : [];
        return label + [...shown, ...rest].join(separator);
      });
    if (countTokens(lines.join('\n')) <= budgetTokens) return lines.join('\n');
  }
  return '';
}
