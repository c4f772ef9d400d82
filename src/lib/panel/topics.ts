import path from 'node:path';
import { LRUCache } from 'lru-cache';
import { projectTallies } from '../accounting/meter/summary/queries.js';
import { noUses, topicUses } from '../accounting/meter/summary/topic-uses.js';
import { sum } from '../base/values.js';
import { statOrNothing } from '../disk/files.js';
import { namesInside } from '../disk/guard.js';
import type { Sqlite } from '../disk/sqlite.js';
import { findBelow } from '../disk/walk.js';
import { countTokens } from '../text/tokens.js';
import { SLIM_FOLDERS, topicsFolder } from '../topics/record.js';
import { textOrNothing } from '../topics/slimmed.js';
import { readTopicFile } from '../topics/topic-file.js';
import { folderOfTopic, movedTopic } from './explain/moved-topics.js';
import type { KnownProject } from './projects.js';
import type { TopicView } from './views.js';

/**
 * A topic that most contexts get anyway saves little by being out: it also costs its line in the index, its label
 * or a tool call, and the risk of being missed. Fewer contexts than this say too little. A push is only a guess that it
 * was needed, so agents must have opened it themselves too.
 */
const CORE = { share: 2 / 3, openedShare: 1 / 3, leastContexts: 5 };

/** A walk of a large repository is slow, and a live view asks at every change of the meter. */
const slimmedPackages = new LRUCache<string, string[]>({
  max: 500,
  ttl: 60_000,
  memoMethod: (root) =>
    findBelow(root, '**/.thrift', { deep: 6, dot: false, onlyDirectories: true }).map((found) =>
      found.slice(0, -'.thrift'.length),
    ),
});

function topicsIn(root: string, used: readonly string[]): string[] {
  return [...new Set(['', ...used.map(folderOfTopic), ...slimmedPackages.memo(root)])]
    .flatMap((start) => Object.values(SLIM_FOLDERS).map((folder) => start + topicsFolder(folder)))
    .flatMap((folder) => namesInside(root, path.join(root, folder)).map((name) => `${folder}/${name}`))
    .filter((file) => file.endsWith('.md'));
}

/** Most often needed first. */
export function topicViews(db: Sqlite, projects: readonly KnownProject[], since: number | undefined): TopicView[] {
  const views = projects.flatMap(({ name, ref, folders, meterKeys }) => {
    const filter = { since, projects: meterKeys };
    const uses = topicUses(db, filter);
    const ofContexts = sum(projectTallies(db, filter).values(), ({ slimmedContexts }) => slimmedContexts);
    const listed = folders.flatMap((root) => topicsIn(root, [...uses.keys()]));
    return [...new Set([...uses.keys(), ...listed])].map((file): TopicView => {
      const root = folders.find((folder) => statOrNothing(path.join(folder, file))) ?? ref.path;
      const used = uses.get(file) ?? noUses();
      const share = ofContexts > 0 ? Math.min(1, used.contexts / ofContexts) : null;
      const isSought = used.opened >= ofContexts * CORE.openedShare;
      const belongsInCore = isSought && ofContexts >= CORE.leastContexts && (share ?? 0) >= CORE.share;
      const place = { project: name, root, file: path.join(root, file), path: file };
      return { ...place, ...used, ofContexts, share, belongsInCore };
    });
  });
  return views.sort((a, b) => (b.share ?? 0) - (a.share ?? 0) || b.pushed + b.named - a.pushed - a.named);
}

/** Adds what only the file tells. One that is gone needs no advice. */
export function withContent(topic: TopicView): TopicView {
  const content = statOrNothing(topic.file)?.isFile() ? textOrNothing(topic.file, topic.root) : undefined;
  if (content === undefined)
    return { ...topic, belongsInCore: false, isInCore: !!movedTopic(topic.root, topic.path, topic.hash ?? undefined) };
  const { text, when } = readTopicFile(content);
  return { ...topic, when, tokens: countTokens(text) };
}
