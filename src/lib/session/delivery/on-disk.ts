// The topics that slimmed files list, as delivery takes them.
import { isInside, portablePath } from '../../disk/paths.js';
import { type SlimmedFile, textOrNothing } from '../../topics/slimmed.js';
import { readTopicFile } from '../../topics/topic-file.js';
import type { Topic } from './topic.js';

export function topicsOf(slimmed: readonly SlimmedFile[], root: string, read = textOrNothing): Topic[] {
  const topics = slimmed.flatMap(({ folder, topics }) =>
    topics.map(({ file, label }): Topic => {
      const { text, when = '', cues, paths, before } = readTopicFile(read(file) ?? '');
      const place = {
        path: portablePath(root, file),
        folder: portablePath(root, folder),
        rootWithin: isInside(root, folder) ? undefined : portablePath(folder, root),
      };
      // A maintainer may have reworded the index.
      return { ...place, text, when: `${label} ${when === label ? '' : when}`.trim(), cues, paths, before };
    }),
  );
  // Two instruction files may be copies of each other.
  const isFirst = (topic: Topic, at: number): boolean =>
    topics.findIndex(({ text, folder }) => text === topic.text && folder === topic.folder) === at;
  return topics.filter((topic, at) => topic.text !== '' && isFirst(topic, at));
}
