// Rules tied to an activity must arrive ahead of it, and a tool hook's text reaches the model only with the tool's
// result. So each activity is recognised by the step that usually comes before it.

import type { IndexedPiece } from '../memory/index/indexed-piece.js';
import type { Selection } from '../memory/recall/request.js';
import type { StateChange } from './context-state.js';

export interface Activity extends Pick<Selection, 'task' | 'accepts'> {
  /** Notes it in the context, where each is acted on once. */
  change: StateChange;
  /** Finds a topic on the activity by its title. */
  about?: RegExp;
}

/** `git` as a command, with options such as `-C dir` before its verb. */
const GIT_VERB = /(?:^|[;&|(\n])\s*git(?:\s+-[cC]\s+(?:"[^"]*"|'[^']*'|\S+)|\s+--[\w=-]+)*\s+([a-z-]+)/g;

const PULL_REQUEST = /pull.request|\bPRs?\b/i;
const GIT_ACTIVITIES = [
  { name: 'commit', after: ['status', 'diff', 'add'], task: 'commit 提交 コミット', about: /\bcommit|提交|コミット/i },
  {
    name: 'pull-request',
    after: ['commit', 'push'],
    task: 'pull request PR',
    about: PULL_REQUEST,
    mention: PULL_REQUEST,
  },
];

/** A heading with one of these names is not about that folder. */
const PLAIN_FOLDERS = /^(src|source|lib|libs|app|apps|pkg|packages|main|code|common|project)$/i;

const wordingOf = ({ heading, lead, text }: IndexedPiece): string => `${heading?.text}\n${lead?.text}\n${text}`;
const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

export function activityAfterCommand(command: string, done: ReadonlySet<string>): Activity | undefined {
  const verbs = [...command.matchAll(GIT_VERB)].map(([, verb]) => verb as string);
  const found = GIT_ACTIVITIES.find(({ name, after }) => !done.has(name) && after.some((verb) => verbs.includes(verb)));
  if (!found) return undefined;
  const { name, task, about, mention } = found;
  return {
    change: { activities: [name] },
    task,
    about,
    accepts: mention && ((piece) => mention.test(wordingOf(piece))),
  };
}

/** Matches the folder as a path (`src/pay`, `pay/`, `src/pay/*.ts`), but not a path that merely passes through it. */
function mentionOf(folder: string): RegExp {
  const name = escaped(folder.slice(folder.lastIndexOf('/') + 1));
  const whole = folder.includes('/') ? `|${escaped(folder)}(?![\\w/-]|\\.\\w)` : '';
  return new RegExp(`(?<![\\w-]|\\w/)(?:(?:${escaped(folder)}|${name})/(?![\\w.-]*\\w)${whole})`, 'i');
}

/** Those of a file in which nothing has been read yet. @param file from the project's root, with forward slashes. */
export function foldersOf(file: string, readFolders: ReadonlySet<string>): string[] {
  const steps = file.split('/').slice(0, -1);
  return steps.map((_, at) => steps.slice(0, at + 1).join('/')).filter((one) => !readFolders.has(one));
}

export function activityAfterRead(file: string, readFolders: ReadonlySet<string>): Activity | undefined {
  const folders = foldersOf(file, readFolders);
  if (folders.length === 0) return undefined;
  const names = file.split('/').slice(-folders.length - 1, -1);
  const mentions = folders.map(mentionOf);
  const titles = names
    .filter((name) => !PLAIN_FOLDERS.test(name))
    .map((name) => new RegExp(`^#+\\W*(the )?${escaped(name)}\\b`, 'i'));
  return {
    change: { readFolders: folders },
    task: names.join(' '),
    accepts: (piece) =>
      mentions.some((mention) => mention.test(wordingOf(piece))) ||
      titles.some((title) => title.test(piece.heading?.text ?? '')),
  };
}
