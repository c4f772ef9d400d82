// The one cache of transcripts: an index with what every run needs, and a file for each transcript's recording.
import type fs from 'node:fs';
import v8 from 'node:v8';
import { fileError } from '../base/errors.js';
import { sum } from '../base/values.js';
import type { Site } from '../clients/client.js';
import type { StartEvent, TranscriptFile } from '../clients/contents-format.js';
import { stampOf, statOrNothing } from '../disk/files.js';
import type { ProjectRef } from '../disk/project.js';
import { CacheFile } from './cache-file.js';
import type { SkippedLines } from './conversation.js';
import { type Recording, record } from './recording.js';
import { type Recorder, startOf, withStart } from './sessions.js';

/** Enough of a recording to tell which of its requests another transcript has too. */
export interface Outline extends Pick<Recording, 'forkedFrom' | 'speeds'> {
  threads: { id: string; agentType?: string; requestIds: number[] }[];
  skipped: SkippedLines;
}

export interface Entry {
  stamp: string;
  file: TranscriptFile;
  start?: StartEvent;
  /** Its repository, as last seen. */
  project?: ProjectRef & { tree: string };
  /** Absent until the whole transcript is needed. */
  outline?: Outline;
  remembered: Record<string, { key: number; value: unknown }>;
}

export interface Transcript {
  client: Recorder;
  stats: fs.Stats;
  entry: Entry;
  /** The name of its project. */
  project?: string;
}

/** About 40 MB. */
const MAX_HELD_REQUESTS = 50_000;

function outlineOf({ threads, skipped, tornAtEnd, forkedFrom, speeds }: Recording): Outline {
  return {
    threads: [...threads].map(([id, { agentType, requests, asides }]) => {
      return {
        id,
        agentType,
        requestIds: [...requests, ...asides].map((it) => it.id).filter((it) => it !== undefined),
      };
    }),
    skipped: { ...skipped, torn: skipped.torn + tornAtEnd },
    forkedFrom,
    speeds,
  };
}

interface Stored {
  stamp: string;
  recording: Recording;
}

/** Brings a transcript's recording up to date. `isKept` says whether the cache has it now. */
export function refresh(
  site: Site,
  client: Recorder,
  { stamp, file }: Pick<Entry, 'stamp' | 'file'>,
  isReadOnly = false,
): { recording: Recording; outline(): Outline; isKept: boolean } {
  const cacheFile = new CacheFile<Stored>(site, file.path, v8);
  const stored = cacheFile.read();
  const isCurrent = stored?.stamp === stamp;
  const recording = isCurrent ? stored.recording : record(client, file, stored?.recording);
  const isKept = isCurrent || (!isReadOnly && cacheFile.write({ stamp, recording }));
  return { recording, outline: () => outlineOf(recording), isKept };
}

export class TranscriptCache {
  readonly #index: CacheFile<[string, Entry][]>;
  readonly #entries: Map<string, Entry>;
  readonly #found = new Set<string>();
  /** A report goes over the conversations several times. Those beyond the limit are loaded again, unless no file has them. */
  readonly #held = new Map<Entry, Recording>();
  #heldRequests = 0;
  #latest: [Entry, Recording] | undefined;
  hasChanged = false;

  constructor(
    readonly site: Site,
    private readonly isReadOnly: boolean,
  ) {
    this.#index = new CacheFile(site, 'index');
    this.#entries = new Map(this.#index.read());
  }

  get isEmpty(): boolean {
    return this.#entries.size === 0;
  }

  /** Reads only the first records, and only of a file that has changed. Undefined if that fails. */
  transcriptOf(client: Recorder, found: TranscriptFile): Transcript | undefined {
    const stats = statOrNothing(found.path);
    if (!stats?.isFile()) return undefined;
    this.#found.add(found.path);
    const companion = found.companion && statOrNothing(found.companion);
    const stamp = `${stampOf(stats)} ${companion ? stampOf(companion) : ''} ${found.startFolder ?? ''}`;
    const known = this.#entries.get(found.path);
    if (known?.stamp === stamp) return { client, stats, entry: known };
    return this.#trying(found.path, () => {
      const start = startOf(client, found);
      const entry = { stamp, file: withStart(found, start), start, project: known?.project, remembered: {} };
      this.#entries.set(found.path, entry);
      this.hasChanged = true;
      return { client, stats, entry };
    });
  }

  /** Undefined if the transcript cannot be read. */
  recordingOf({ client, entry }: Transcript): Recording | undefined {
    const held = this.#latest?.[0] === entry ? this.#latest[1] : this.#held.get(entry);
    if (held) return held;
    return this.#trying(entry.file.path, () => {
      const { recording, outline, isKept } = refresh(this.site, client, entry, this.isReadOnly);
      this.hasChanged ||= !entry.outline;
      entry.outline ??= outline();
      // Only going on needs them, and that reads the file.
      recording.bookmarks.clear();
      this.#latest = [entry, recording];
      this.#heldRequests += sum(recording.threads.values(), ({ requests }) => requests.length);
      if (!isKept || this.#heldRequests < MAX_HELD_REQUESTS) this.#held.set(entry, recording);
      return recording;
    });
  }

  /** Nothing is kept of a transcript that its client has deleted. */
  save(): void {
    if (this.isReadOnly) return;
    for (const file of this.#entries.keys()) {
      if (this.#found.has(file) || statOrNothing(file)) continue;
      new CacheFile(this.site, file).remove();
      this.#entries.delete(file);
      this.hasChanged = true;
    }
    if (this.hasChanged) this.#index.write([...this.#entries]);
    this.hasChanged = false;
  }

  #trying<Result>(file: string, work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      this.site.disk.warnings.add(fileError('read', file, error).message);
      return undefined;
    }
  }
}
