// The way in for all who count: the conversations of a project or of all, from the cache where it is current.
import { sum } from '../base/values.js';
import type { ClientId, Site } from '../clients/client.js';
import { clientsWith } from '../clients/registry.js';
import { realPath } from '../disk/files.js';
import { belongsTo, findProject } from '../disk/project.js';
import { hashNumber } from '../text/fingerprint.js';
import { type Outline, type Transcript, TranscriptCache } from './cache.js';
import type { Billed, Conversation, Thread } from './conversation.js';
import { dayOf } from './days.js';
import { Lineage } from './lineage.js';
import { recordInParallel } from './pool.js';
import { nameProjects } from './projects.js';
import { emptyThread } from './recording.js';
import { isOfProject, projectFolders } from './sessions.js';

export interface Query {
  /** Every project, and not only the site's. */
  all?: boolean;
  client?: ClientId;
  /** Leaves out transcripts last written before this local day. The others still have all their requests. */
  since?: string;
  /** Clients' folders to read beside the usual ones, as of a second account. */
  configFolders?: readonly string[];
  /** Uses the cache, and adds nothing to it. */
  isReadOnly?: boolean;
  /** Picks the transcripts to read, where all would take too long. */
  choose?(transcripts: readonly Transcript[]): Transcript[];
}

/** A longer chain of transcripts that carry on one another is taken for a circle. */
const MAX_BASES = 100;

export function searchedFolders(site: Site, { client, configFolders = [] }: Query) {
  return clientsWith('history')
    .filter(({ id }) => id === (client ?? id))
    .flatMap((recorder) => {
      const folders = [recorder.history.configFolder(site), ...configFolders];
      const distinct = folders.filter((folder, at) => folders.map(realPath).indexOf(realPath(folder)) === at);
      return distinct.map((folder) => ({ client: recorder, folder }));
    });
}

/** Of which only the first records have been read. */
function findTranscripts(cache: TranscriptCache, query: Query): Transcript[] {
  const { site } = cache;
  const folders = projectFolders(site);
  // Looking at every transcript finds second clones, and is quick only with the cache.
  const isAll = query.all || !query.isReadOnly || !cache.isEmpty;
  const everywhere = searchedFolders(site, query).flatMap(({ client, folder }) =>
    client.history
      .find(site, folders, { root: folder, isAll })
      .flatMap((file) => cache.transcriptOf(client, file) ?? []),
  );
  const names = nameProjects(
    everywhere.map(({ entry }) => entry),
    cache,
  );
  const here = findProject(site.mainRoot ?? site.cwd);
  const isOurs = ({ client, entry: { file, project } }: Transcript): boolean =>
    isOfProject(client, file, folders) ||
    (project !== undefined &&
      (project.path === here.path || (!!here.gitFolder && belongsTo(project, here, site.home))));
  return everywhere.filter((it) => query.all || isOurs(it)).map((it) => ({ ...it, project: names.get(it.entry) }));
}

class Reading {
  readonly #lineage: Lineage;

  constructor(
    private readonly cache: TranscriptCache,
    transcripts: readonly Transcript[],
  ) {
    for (const transcript of transcripts) if (!transcript.entry.outline) cache.recordingOf(transcript);
    this.#lineage = new Lineage(transcripts);
  }

  conversationsOf(transcript: Transcript): Conversation[] {
    const { client, entry, stats, project } = transcript;
    const { file, outline, start } = entry;
    return (outline?.threads ?? []).map((thread) => {
      const read = (): Thread => this.#threadOf(transcript, thread);
      const copies = this.#lineage.copiesIn(thread);
      const taken = [copies.size, sum(copies, (id) => id), this.#lineage.startsFast(transcript)];
      const key = JSON.stringify([...taken, this.#lineage.baseOf(transcript)?.entry.file.path]);
      return {
        client: client.id,
        path: file.path,
        sessionId: file.sessionId,
        agentType: thread.agentType ?? file.agentType,
        isNested: thread.id !== '',
        clientVersion: start?.clientVersion,
        startFolder: file.startFolder,
        project,
        tree: entry.project?.tree,
        writtenAt: stats.mtimeMs,
        skipped: (thread.id === '' && outline?.skipped) || { torn: 0, repeated: 0, unknown: 0 },
        read,
        remember: <Value>(name: string, inputs: unknown, work: (thread: Thread) => Value): Value => {
          const [slot, wanted] = [`${name} ${thread.id}`, hashNumber(key + JSON.stringify(inputs))];
          if (entry.remembered[slot]?.key !== wanted) {
            entry.remembered[slot] = { key: wanted, value: work(read()) };
            this.cache.hasChanged = true;
          }
          return entry.remembered[slot]?.value as Value;
        },
      };
    });
  }

  #threadOf(transcript: Transcript, outline: Outline['threads'][number], depth = 0): Thread {
    const recording = this.cache.recordingOf(transcript);
    const own = recording?.threads.get(outline.id) ?? emptyThread();
    const copies = this.#lineage.copiesIn(outline);
    const marked = <Kind extends Billed>(request: Kind): Kind =>
      request.id && copies.has(request.id) ? { ...request, isCopy: true } : request;
    const fastCount = this.#lineage.startsFast(transcript)
      ? (recording?.speeds[0]?.requestIndex ?? own.requests.length)
      : 0;
    const requests = own.requests.map((it, index) =>
      marked(index < fastCount ? { ...it, speed: 'fast' as const } : it),
    );
    const thread = { ...own, requests, asides: own.asides.map(marked) };

    const base = depth < MAX_BASES ? this.#lineage.baseOf(transcript) : undefined;
    const baseOutline = base?.entry.outline?.threads[0];
    if (!base || !baseOutline) return thread;
    return carriedOn(this.#threadOf(base, baseOutline, depth + 1), transcript.entry.start?.base?.endBytes ?? 0, thread);
  }
}

/** The thread, after copies of what its base had up to `endBytes`. */
function carriedOn(base: Thread, endBytes: number, thread: Thread): Thread {
  const inherited = base.requests
    .filter((request) => request.endBytes <= endBytes)
    .map((request) => ({ ...request, isCopy: true, endBytes: 0 }));
  const compactions = [
    ...base.compactions.filter(({ requestIndex }) => requestIndex < inherited.length),
    ...thread.compactions.map((it) => ({ ...it, requestIndex: it.requestIndex + inherited.length })),
  ];
  return { ...thread, requests: [...inherited, ...thread.requests], compactions };
}

/** Gives `use` the conversations, and then keeps what was read and remembered. */
export function withConversations<Result>(
  site: Site,
  query: Query,
  use: (conversations: Conversation[]) => Result,
): Result {
  const cache = new TranscriptCache(site, query.isReadOnly ?? false);
  return readFound(cache, findTranscripts(cache, query), query, use);
}

/** The same, with other cores' help where much is still to be read. */
export async function withConversationsInParallel<Result>(
  site: Site,
  query: Omit<Query, 'isReadOnly' | 'choose'>,
  onProgress: (doneBytes: number, totalBytes: number) => void,
  use: (conversations: Conversation[]) => Result,
): Promise<Result> {
  const cache = new TranscriptCache(site, false);
  const found = findTranscripts(cache, query);
  await recordInParallel(cache, found, onProgress);
  return readFound(cache, found, query, use);
}

function readFound<Result>(
  cache: TranscriptCache,
  found: Transcript[],
  query: Query,
  use: (conversations: Conversation[]) => Result,
): Result {
  const chosen = query.choose?.(found) ?? found;
  const reading = new Reading(cache, chosen);
  const recent = chosen.filter(({ stats }) => !query.since || dayOf(stats.mtimeMs) >= query.since);
  const result = use(recent.flatMap((transcript) => reading.conversationsOf(transcript)));
  cache.save();
  return result;
}
