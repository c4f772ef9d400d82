// Tallies many transcripts, and remembers each tally until its transcript changes.
import fs from 'node:fs';
import path from 'node:path';
import { errorMessage, fileError } from '../../base/errors.js';
import { packageVersion } from '../../base/package.js';
import { sum } from '../../base/values.js';
import type { Site } from '../../clients/client.js';
import type { TranscriptFile } from '../../clients/contents-format.js';
import { isOfProject, type Recorder, withStart } from '../../clients/sessions.js';
import { stampOf, statOrNothing, writeAtomically } from '../../disk/files.js';
import { resolvePaths } from '../../disk/paths.js';
import { hashText } from '../../text/fingerprint.js';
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
  /** Keeps the tallies in Thrift's home for the next time. */
  remembers?: boolean;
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

/** Raise it when a parser, a price or the tally changes. */
const TALLY_VERSION = 1;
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

function versionNow(): string {
  const offsets = [0, 6].map((month) => new Date(2026, month).getTimezoneOffset());
  return [TALLY_VERSION, packageVersion(), ...offsets].join(' ');
}

/** A missing, damaged or outdated file only means that everything is read again. */
function readEntries(file: string): Map<string, Entry> {
  try {
    const { version, entries } = JSON.parse(fs.readFileSync(file, 'utf8'));
    return new Map(version === versionNow() ? entries : []);
  } catch {
    return new Map();
  }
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
  const scope = hashText(JSON.stringify([options.folders, [...new Set(all.map(({ client }) => client.id))]]));
  const cacheFile = path.join(resolvePaths({}, site.env).home, 'cache', `usage-${scope}.json`);
  const known = options.remembers ? readEntries(cacheFile) : new Map<string, Entry>();
  const isAnyGone = all.filter(({ file }) => known.has(file.path)).length < known.size;

  const entries = new Map<string, Entry>();
  for (const { file, stats } of all) {
    const entry = known.get(file.path);
    if (entry?.stamp === stampOf(stats) && !(isAnyGone && entry.hasCopies)) entries.set(file.path, entry);
  }
  const changed = all.filter(({ file }) => !entries.has(file.path));
  if (changed.length > 0) readChanged(changed, entries, site, options);

  if (options.remembers && (changed.length > 0 || isAnyGone)) {
    try {
      writeAtomically(cacheFile, JSON.stringify({ version: versionNow(), entries: [...entries] }), 'private');
    } catch (error) {
      site.disk.warnings.add(`${errorMessage(error)} Until then, each run reads every transcript.`);
    }
  }
  return all.flatMap(({ file }) => entries.get(file.path)?.tally ?? []);
}
