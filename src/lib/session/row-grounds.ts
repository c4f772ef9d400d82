// What a hook's meter rows say about why they exist.
import path from 'node:path';
import { type Cause, hashOf, type MeteredTopic, matchIn, topicText } from '../accounting/meter/grounds.js';
import type { HookInput } from '../clients/hook-format.js';
import { realPath } from '../disk/files.js';
import { portablePath } from '../disk/paths.js';
import { isTopic } from '../topics/reach.js';
import type { ContextState } from './context-state.js';
import type { Decision } from './delivery/decide.js';

const LEFT_OUT_NOTED = 4;

export function causeOf({ prompt, tool, cwd }: HookInput, root: string): Cause | undefined {
  const hashed = (kind: Cause['kind'], text: string): Cause => ({
    kind,
    hash: hashOf(text),
    characters: text.trim().length,
  });
  const inFile = (file = ''): Cause => ({ kind: 'file', file: portablePath(root, realPath(path.resolve(cwd, file))) });
  if (tool?.kind === 'command') return hashed('command', tool.command);
  if (tool?.kind === 'read') return inFile(tool.file);
  if (tool?.kind === 'edit') return inFile(tool.files[0]);
  if (tool?.kind === 'delegate') return { kind: 'task' };
  return prompt && !tool ? hashed('prompt', prompt) : undefined;
}

/** True, for a row, if the context had the topic's text before. */
const hadBefore = (state: ContextState, topic: string): true | undefined =>
  !state.addNew('meteredTopics', topic) || undefined;

/** Those that arrived, and the best of those that matched and did not. */
export function meteredTopics(
  state: ContextState,
  decisions: readonly Decision[],
  by: string,
): MeteredTopic[] | undefined {
  const leftOut = decisions.filter(({ arrives, match }) => arrives === 'no' && match).slice(0, LEFT_OUT_NOTED);
  const noted = [...decisions.filter(({ arrives }) => arrives !== 'no'), ...leftOut].map(
    ({ topic, arrives, reason, match = {} }) => {
      const {
        glob,
        before,
        words = [],
        implied = [],
      } = match as Partial<{ glob: string; before: string; words: string[]; implied: string[] }>;
      const again = arrives === 'whole' ? hadBefore(state, topic.path) : undefined;
      return {
        path: topic.path,
        arrives,
        by,
        reason,
        trigger: glob ?? before,
        textHash: topic.cues ? hashOf(topic.text) : undefined,
        again,
        ...matchIn(topicText(topic), words, implied),
      };
    },
  );
  return noted.length > 0 ? noted : undefined;
}

export function openedTopics(state: ContextState, root: string, files: readonly string[]): MeteredTopic[] {
  const paths = files.filter(isTopic).map((file) => portablePath(root, realPath(file)));
  return paths.map((topic) => ({
    path: topic,
    arrives: 'opened',
    by: 'agent',
    reason: 'opened',
    again: hadBefore(state, topic),
  }));
}
