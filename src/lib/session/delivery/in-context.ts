// Delivery for a running session: its topics from the disk, and its holding from the context's state.
import path from 'node:path';
import { realPath } from '../../disk/files.js';
import { isInside, portablePath } from '../../disk/paths.js';
import { holdsEveryLine, lineFingerprints } from '../../memory/recall/held.js';
import type { SourcePlace } from '../../memory/sources/discover.js';
import { slimmedInReach } from '../../topics/reach.js';
import type { ContextState } from '../context-state.js';
import { filesHeldBy } from '../opening.js';
import { escapeWrapperTags } from '../slice-format.js';
import type { Decision } from './decide.js';
import { topicsOf } from './on-disk.js';
import type { Holding, Topic } from './topic.js';

/** For topics in a context that loaded no slimmed file, where they are notes like any other. */
export const NOTES_ROOM_TOKENS = 2000;

/** @param folders where the agent works or has a file open, besides where the client was started. */
export function topicsAround(place: SourcePlace | undefined, state: ContextState, folders: readonly string[]): Topic[] {
  if (!place) return [];
  const [root, launchFolder] = [realPath(place.root), realPath(place.cwd)];
  const instructionFiles = state.opening?.loadedFiles ?? [];
  const others = [...folders, ...state.enteredPackages].map(realPath).filter((folder) => isInside(root, folder));
  const inReach = [...new Set([launchFolder, ...others])].flatMap((cwd) =>
    slimmedInReach({ root, cwd, instructionFiles }),
  );
  const slimmed = [...new Map(inReach.map((one) => [one.file, one])).values()];
  const startsLater = (topic: Topic): boolean => !isInside(path.join(root, topic.folder), launchFolder);
  return topicsOf(slimmed, root).map((topic) => ({ ...topic, isUnbounded: startsLater(topic) }));
}

/** A topic is held once all its lines are, whether they were pushed, opened, recalled or replayed. */
export function holdingOf(state: ContextState, root: string, topics: readonly Topic[]): Holding {
  const loaded = filesHeldBy(state, root).map((file) => portablePath(root, file));
  const hasLines = (text: string): boolean => holdsEveryLine(state.held, text);
  const isHeld = ({ path, text }: Topic): boolean =>
    loaded.includes(path) || (state.held.size > 0 && [text, escapeWrapperTags(text)].some(hasLines));
  return {
    whole: new Set(topics.filter(isHeld).map((topic) => topic.path)),
    named: state.namedTopics,
    denied: state.deniedTopics,
    sparedTokens: state.opening?.slimmedFiles.length ? state.sparedTokens : NOTES_ROOM_TOKENS,
    spentTokens: state.topicTokens,
  };
}

/** @param tokens what they cost as sent, with the client's label. */
export function noteArrived(state: ContextState, arrived: readonly Decision[], tokens: number): void {
  const boundedTokens = arrived.every(({ topic }) => topic.isUnbounded) ? 0 : tokens;
  state.add({
    held: arrived.flatMap(({ topic, arrives }) => (arrives === 'whole' ? lineFingerprints(topic.text) : [])),
    namedTopics: arrived.flatMap(({ topic, arrives }) => (arrives === 'pointer' ? topic.path : [])),
    deniedTopics: arrived.flatMap(({ topic, denies }) => (denies ? topic.path : [])),
    pushedTokens: boundedTokens,
    topicTokens: boundedTokens,
  });
}
