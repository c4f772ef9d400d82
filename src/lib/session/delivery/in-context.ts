// Delivery for a running session: its topics from the disk, and its holding from the context log.
import path from 'node:path';
import type { ContextLog } from '../../accounting/ledger/context-log.js';
import { filesHeldBy } from '../../accounting/ledger/opening.js';
import { realPath } from '../../disk/files.js';
import { isInside, portablePath } from '../../disk/paths.js';
import { holdsEveryLine, lineFingerprints } from '../../memory/recall/held.js';
import type { SourcePlace } from '../../memory/sources/discover.js';
import { slimmedInReach } from '../../topics/reach.js';
import { escapeWrapperTags } from '../slice-format.js';
import { type Decision, deniedName } from './decide.js';
import { enteredFolders } from './entered.js';
import { topicsOf } from './on-disk.js';
import type { Holding, Topic } from './topic.js';

const NAMED = 'named:';
/** For topics in a context that loaded no slimmed file, where they are notes like any other. */
export const NOTES_ROOM_TOKENS = 2000;

/** @param folders where the agent works or has a file open, besides where the client was started. */
export function topicsAround(place: SourcePlace | undefined, log: ContextLog, folders: readonly string[]): Topic[] {
  if (!place) return [];
  const [root, launchFolder] = [realPath(place.root), realPath(place.cwd)];
  const instructionFiles = log.opening?.loadedFiles ?? [];
  const others = [...folders, ...enteredFolders(log.done)].map(realPath).filter((folder) => isInside(root, folder));
  const inReach = [...new Set([launchFolder, ...others])].flatMap((cwd) =>
    slimmedInReach({ root, cwd, instructionFiles }),
  );
  const slimmed = [...new Map(inReach.map((one) => [one.file, one])).values()];
  const startsLater = (topic: Topic): boolean => !isInside(path.join(root, topic.folder), launchFolder);
  return topicsOf(slimmed, root).map((topic) => ({ ...topic, isUnbounded: startsLater(topic) }));
}

/** A topic is held once all its lines are, whether they were pushed, opened, recalled or replayed. */
export function holdingOf(log: ContextLog, root: string, topics: readonly Topic[]): Holding {
  const loaded = filesHeldBy(log, root).map((file) => portablePath(root, file));
  const hasLines = (text: string): boolean => holdsEveryLine(log.held, text);
  const isHeld = ({ path, text }: Topic): boolean =>
    loaded.includes(path) || (log.held.size > 0 && [text, escapeWrapperTags(text)].some(hasLines));
  return {
    whole: new Set(topics.filter(isHeld).map((topic) => topic.path)),
    named: new Set([...log.done].flatMap((name) => (name.startsWith(NAMED) ? name.slice(NAMED.length) : []))),
    sparedTokens: log.opening?.slimmedFiles.length ? log.sparedTokens : NOTES_ROOM_TOKENS,
    spentTokens: log.topicTokens,
  };
}

/** @param tokens what they cost as sent, with the client's label. */
export function noteArrived(log: ContextLog, arrived: readonly Decision[], tokens: number): void {
  const names = arrived.flatMap(({ topic, arrives, denies }) => [
    ...(arrives === 'pointer' ? [topic.path] : []),
    ...(denies ? [deniedName(topic)] : []),
  ]);
  const boundedTokens = arrived.every(({ topic }) => topic.isUnbounded) ? 0 : tokens;
  log.add({
    held: arrived.flatMap(({ topic, arrives }) => (arrives === 'whole' ? lineFingerprints(topic.text) : [])),
    done: names.map((name) => NAMED + name),
    pushedTokens: boundedTokens,
    topicTokens: boundedTokens,
  });
}
