// Tallies many transcripts, and remembers each tally until its transcript changes.
import type fs from 'node:fs';
import { fileError } from '../../base/errors.js';
import { sum } from '../../base/values.js';
import type { Site } from '../../clients/client.js';
import type { TranscriptFile } from '../../clients/contents-format.js';
import { isOfProject, type Recorder, withStart } from '../../conversations/sessions.js';
import { stampOf, statOrNothing } from '../../disk/files.js';
import { isInside } from '../../disk/paths.js';
import { hashText } from '../../text/fingerprint.js';
import { CacheFile } from './cache.js';
import { StandingTexts } from './sources.js';
import type { TranscriptTally } from './tally.js';
import { tallyTranscript } from './tally-transcript.js';

export interface Found {
  client: Recorder;
  file: TranscriptFile;
  stats: fs.Stats;
}

export interface TallyOptions {
  /** A project's folders. Without them, every transcript counts. */
  folders?: readonly string[];
  /** Keeps the tallies in Thrift's home for the next caller with this name and these folders. */
  cacheName?: string;
  onProgress?(doneBytes: number, totalBytes: number): void;
}

interface Entry {
  stamp: string;
  /** Absent for a transcript of another project. */
  tally?: TranscriptTally;
  /** The hashes of the requests that it counts, between spaces. */
  ids: string;
  /** It left out requests that another transcript counts. */
  hasCopies?: boolean;
}

/** Less than this is read before anyone would wonder. */
const PROGRESS_FROM_BYTES = 200_000_000;

export function findTranscripts(clients: readonly Recorder[], site: Site, folders?: readonly string[]): Found[] {
  return clients.flatMap((client) =>
    client.history.find(site, folders).flatMap((file) => {
      const stats = statOrNothing(file.path);
      return stats?.isFile() ? [{ client, file, stats }] : [];
    }),
  );
}

function readChanged(changed: readonly Found[], entries: Map<string, Entry>, site: Site, options: TallyOptions): void {
  const { folders, onProgress } = options;
  const counted = new Set([...entries.values()].flatMap(({ ids }) => ids.split(' ')));
  const standing = new StandingTexts();
  const totalBytes = sum(changed, ({ stats }) => stats.size);
  let doneBytes = 0;

  const entryOf = ({ client, file: found, stats }: Found): Entry => {
    const [stamp, file] = [stampOf(stats), withStart(client, found)];
    if (folders && !isOfProject(client, file, folders)) return { stamp, ids: '' };
    const ids: string[] = [];
    let hasCopies = false;
    const claim = (id: string): boolean => {
      const hash = hashText(id);
      const isNew = counted.size < counted.add(hash).size;
      if (isNew) ids.push(hash);
      else hasCopies = true;
      return isNew;
    };
    const tally = tallyTranscript(client, file, { standing, claim, writtenAt: stats.mtimeMs });
    return { stamp, tally, ids: ids.join(' '), hasCopies };
  };

  // Oldest first, so that a fork's copied requests stay its parent's.
  const bornAt = ({ stats }: Found): number => Math.min(stats.birthtimeMs || stats.mtimeMs, stats.mtimeMs);
  for (const found of changed.toSorted((a, b) => bornAt(a) - bornAt(b))) {
    try {
      entries.set(found.file.path, entryOf(found));
    } catch (error) {
      site.disk.warnings.add(fileError('read', found.file.path, error).message);
    }
    doneBytes += found.stats.size;
    if (totalBytes >= PROGRESS_FROM_BYTES) onProgress?.(doneBytes, totalBytes);
  }
}

/** Each request is counted once, however many transcripts repeat it. */
export function tallyTranscripts(all: readonly Found[], site: Site, options: TallyOptions): TranscriptTally[] {
  const roots = options.folders?.filter(
    (folder, at, folders) => !folders.slice(0, at).some((it) => isInside(it, folder)),
  );
  const clientIds = [...new Set(all.map(({ client }) => client.id))];
  const cache = options.cacheName
    ? new CacheFile<[string, Entry][]>(site, [options.cacheName, roots, clientIds])
    : undefined;
  const known = new Map(cache?.read());
  const isAnyGone = all.filter(({ file }) => known.has(file.path)).length < known.size;

  const entries = new Map<string, Entry>();
  for (const { file, stats } of all) {
    const entry = known.get(file.path);
    if (entry?.stamp === stampOf(stats) && !(isAnyGone && entry.hasCopies)) entries.set(file.path, entry);
  }
  const changed = all.filter(({ file }) => !entries.has(file.path));
  if (changed.length > 0) readChanged(changed, entries, site, options);

  if (changed.length > 0 || isAnyGone) cache?.write([...entries]);
  return all.flatMap(({ file }) => entries.get(file.path)?.tally ?? []);
}
