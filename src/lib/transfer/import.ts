import { ThriftError } from '../base/errors.js';
import { sum } from '../base/values.js';
import { guardedName } from '../disk/guard.js';
import { isInside } from '../disk/paths.js';
import { claimProject } from '../disk/project.js';
import type { Sqlite } from '../disk/sqlite.js';
import type { Decision } from '../memory/memory-store.js';
import type { Change } from '../memory/store/entries.js';
import type { Scope } from '../memory/store/record.js';
import { cleanTags } from '../memory/store/tags.js';
import type { Workspace } from '../memory/workspace.js';
import { isAutoMemoryPath } from './auto-memory.js';
import { type Candidate, candidateOf, type Destination, type Origin, originOf } from './candidates.js';
import { isSharedPath } from './identity.js';
import { type ReadFile, readSource, type SkippedItem } from './read-source.js';
import { reconcile } from './reconcile.js';
import { clearStore, loggedDeletions, retirements } from './removals.js';
import { type ImportReport, Tally } from './tally.js';

/** A batch holds the store's lock, and is indexed in one step. */
const BATCH_CHARACTERS = 400_000;
const CHARACTERS_AROUND_A_TEXT = 450;
const LONG_RUN_MEMORIES = 2000;

export interface ImportRequest {
  /** An absolute path. */
  source: string;
  scope?: Scope;
  /** For text that comes with no scope: `org` as in 0.0.7, but `project` for Claude Code's auto-memory. */
  defaultScope?: Scope;
  agentId?: string;
  tags?: string[];
  dryRun?: boolean;
  clear?: boolean;
  allowSecret?: boolean;
  /** Called on long runs only. */
  onProgress?: (done: number, total: number) => void;
}

function destinationOf(workspace: Workspace, request: ImportRequest, files: readonly ReadFile[]): Destination {
  const { agentId, dryRun, source } = request;
  const scope = request.scope ?? (agentId ? 'agent' : undefined);
  const defaultScope = request.defaultScope ?? (isAutoMemoryPath(source) ? 'project' : 'org');
  const mayBeProject = (scope ?? defaultScope) === 'project' || files.some(({ format }) => format !== 'markdown');
  const project = mayBeProject ? workspace.project() : undefined;
  return {
    scope,
    defaultScope,
    project: project && (dryRun ? project : claimProject(project)),
    agentId,
    tags: cleanTags(request.tags) ?? [],
    now: workspace.now(),
  };
}

function originsOf(
  workspace: Workspace,
  files: readonly ReadFile[],
  to: Destination,
  skipped: SkippedItem[],
): Origin[] {
  return files.flatMap((file) => {
    const { name, format, memories } = file;
    const isShared =
      format === 'export' && !!to.project && isInside(to.project.path, file.file) && isSharedPath(workspace, file.file);
    const origin = originOf(file, to, isShared);
    if (!origin) skipped.push({ path: name, reason: 'no-project-folder' });
    else if (memories.length + file.skipped.length === 0) skipped.push({ path: name, reason: 'empty' });
    for (const skip of origin ? file.skipped : []) skipped.push({ path: name, ...skip });
    return origin ?? [];
  });
}

function* batchesOf(origins: readonly Origin[], to: Destination, skipped: SkippedItem[]): Generator<Candidate[]> {
  let batch: Candidate[] = [];
  let characters = 0;
  for (const origin of origins) {
    for (const memory of origin.file.memories) {
      try {
        batch.push(candidateOf(origin, memory, to));
      } catch (error) {
        if (!(error instanceof ThriftError)) throw error;
        const detail = error.message.replace(/\. .*/, '');
        skipped.push({ path: origin.file.name, line: memory.line, reason: 'invalid', detail });
      }
      characters += memory.text.length + CHARACTERS_AROUND_A_TEXT;
      if (characters < BATCH_CHARACTERS) continue;
      yield batch;
      batch = [];
      characters = 0;
    }
  }
  if (batch.length > 0) yield batch;
}

/** New memories are written before old ones are retired, so an interrupted import loses nothing and can be run again. */
export function importMemories(workspace: Workspace, request: ImportRequest): ImportReport {
  const { store } = workspace;
  const { source, dryRun = false, clear, allowSecret } = request;
  guardedName(source, workspace.project()?.path, workspace.userHome);
  const { files, skipped } = readSource(source, allowSecret);
  const to = destinationOf(workspace, request, files);
  const origins = originsOf(workspace, files, to, skipped);
  const total = sum(origins, ({ file }) => file.memories.length);
  if (clear && total === 0) {
    throw new ThriftError(
      'nothing_to_import',
      `${source} holds no memories, so the store was not cleared. Check the path.`,
    );
  }

  const commit = <Result>(decide: (db: Sqlite) => Decision<Result>): Result =>
    dryRun ? store.read(decide).result : store.write(decide);
  const backupPath = clear && !dryRun ? clearStore(store, to.now) : undefined;
  const tally = new Tally(origins, skipped);
  const options = { settled: tally.presentIds, allowSecret, asIfEmpty: clear && dryRun, now: to.now };
  const onProgress = total >= LONG_RUN_MEMORIES ? request.onProgress : undefined;

  let done = 0;
  for (const batch of batchesOf(origins, to, skipped)) {
    onProgress?.(done, total);
    const outcomes = commit((db) => {
      const result = reconcile(db, batch, options);
      return { changes: result.flatMap(({ record }): Change[] => (record ? [{ op: 'put', record }] : [])), result };
    });
    for (const outcome of outcomes) tally.count(outcome);
    done += batch.length;
  }
  const removals = commit((db) => {
    const retired = options.asIfEmpty ? [] : retirements(db, origins, tally.presentIds);
    const result = [...retired, ...origins.flatMap((origin) => loggedDeletions(db, origin))];
    return { changes: result.flatMap(({ ids }) => ids.map((id): Change => ({ op: 'del', id }))), result };
  });
  for (const removal of removals) tally.countRemoval(removal);
  onProgress?.(total, total);
  return { source, dryRun, ...tally.totals(), backupPath };
}
