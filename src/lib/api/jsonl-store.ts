import { errorCode, ThriftError } from '../base/errors.js';
import { isObject } from '../base/values.js';
import { expandPath } from '../disk/paths.js';
import { claimProject, findProject, type Project, type ProjectRef } from '../disk/project.js';
import { memoriesMatching } from '../memory/filter.js';
import { forget, forgetShown, undoRemoval } from '../memory/forget.js';
import { recordsWithIds, selectRecords } from '../memory/index/record-reader.js';
import { type MemoryPatch, MemoryStore, patched } from '../memory/memory-store.js';
import type { Finding } from '../memory/review/finding.js';
import { review } from '../memory/review/review.js';
import { createRecord, requireExpiry, requireOwner, requireText } from '../memory/store/checks.js';
import type { MemoryRecord } from '../memory/store/record.js';
import { cleanTags } from '../memory/store/tags.js';
import type { OwnerView } from '../memory/workspace.js';
import type { MemoryInput, RemovalFilter, ReviewOptions } from './types.js';

export interface JsonlStoreOptions {
  /** The log; its index and lock are created beside it. Without a path, the store is in memory. */
  path?: string;
  /** A folder of the project that scope `project` means. */
  projectRoot?: string;
}

/** A misspelt part must not widen a removal. */
function requireFilter(filter: RemovalFilter): RemovalFilter {
  const parts = ['tags', 'scope', 'olderThan', 'project'];
  const given = Object.entries(isObject(filter) ? filter : {});
  if (given.length > 0 && given.every(([part, value]) => parts.includes(part) && value != null)) return filter;
  throw new ThriftError(
    'invalid_arguments',
    `Give a list of ids, or a filter with values for any of: ${parts.join(', ')}.`,
  );
}

/** Plain storage, with no duplicate or secret check. `ThriftMcpServer.remember` adds those. */
export class JsonlStore {
  /** @internal */
  readonly store: MemoryStore;

  constructor(private readonly options: JsonlStoreOptions = {}) {
    // A bare path would give a store in memory, and lose every write at exit.
    if (!isObject(options as unknown)) {
      throw new ThriftError('invalid_arguments', 'JsonlStore takes an object. Use new JsonlStore({ path }).');
    }
    this.store = new MemoryStore({ path: options.path && expandPath(options.path, process.env) });
  }

  /** The numbers of the log's unreadable lines, from 1. */
  get corruptLinesSkipped(): number[] {
    return this.store.badLines();
  }

  add(input: MemoryInput, now = Date.now()): MemoryRecord {
    const record = createRecord({ ...input, project: this.projectFor(input) }, Number(now));
    return this.store.write(() => ({ changes: [{ op: 'put', record }], result: record }));
  }

  get(id: string): MemoryRecord | undefined {
    return this.store.read((db) => recordsWithIds(db, [id])[0]);
  }

  update(id: string, patch: Partial<MemoryInput> & { disabled?: boolean }, now = Date.now()): MemoryRecord | undefined {
    if (patch.text !== undefined) requireText(patch.text);
    const { expires, ...fields } = patch;
    const expiry = expires !== undefined && { expiresAt: requireExpiry(expires, Number(now)) };
    const checked = { ...fields, ...expiry, tags: cleanTags(patch.tags) };
    const patchOf = (record: MemoryRecord): MemoryPatch => {
      const project = record.project ?? this.projectFor(patch);
      const changesOwner = [patch.scope, patch.agentId, patch.sessionId].some((value) => value !== undefined);
      if (changesOwner) requireOwner(patched(record, { ...checked, project }, now));
      return { ...checked, project };
    };
    return this.ifStored(id, () => this.store.update(id, patchOf, Number(now)));
  }

  remove(id: string): boolean {
    return this.ifStored(id, () => forget(this.viewAt(Date.now()), id)) !== undefined;
  }

  /** Removes these ids, or all that meet a filter, as one removal. Returns the records that went. */
  removeAll(which: string[] | RemovalFilter, now = Date.now()): MemoryRecord[] {
    const view = this.viewAt(now);
    const records = Array.isArray(which)
      ? this.store.read((db) => recordsWithIds(db, which))
      : memoriesMatching(view, requireFilter(which));
    const removed = new Set(forgetShown(view, records).map(({ id }) => id));
    return records.filter(({ id }) => removed.has(id));
  }

  /** Brings back the last removal, unless `compact` came since. Returns the records that are back. */
  undoRemove(): MemoryRecord[] {
    try {
      return undoRemoval(this.viewAt(Date.now())).flatMap(({ record }) => record ?? []);
    } catch (error) {
      if (errorCode(error) === 'nothing_to_undo') return [];
      throw error;
    }
  }

  /** What is probably wrong or dead weight. It changes nothing. */
  review({ meterLogPath, ...request }: ReviewOptions = {}, now = Date.now()): Finding[] {
    return review({ ...this.viewAt(now), meterPath: meterLogPath && expandPath(meterLogPath, process.env) }, request);
  }

  /** Every record that has the given values, disabled ones and other projects' too, oldest first. */
  list({
    scope,
    agentId,
    sessionId,
  }: Partial<Pick<MemoryRecord, 'scope' | 'agentId' | 'sessionId'>> = {}): MemoryRecord[] {
    const matches = (wanted: string | undefined, value: string | undefined): boolean =>
      wanted === undefined || wanted === value;
    return this.store
      .read((db) => selectRecords(db, 'ORDER BY seq'))
      .filter(
        (record) =>
          matches(scope, record.scope) && matches(agentId, record.agentId) && matches(sessionId, record.sessionId),
      );
  }

  /** Erases removed and outdated text from disk. */
  compact(): void {
    this.store.compact();
  }

  /** @internal */
  project(): Project | undefined {
    return this.options.projectRoot === undefined
      ? undefined
      : findProject(expandPath(this.options.projectRoot, process.env));
  }

  private viewAt(now: number): OwnerView {
    const root = this.project()?.path;
    const sources = root === undefined ? undefined : { root, cwd: root };
    return { store: this.store, project: () => this.project(), sources, now: () => Number(now) };
  }

  private projectFor({ scope }: Partial<MemoryInput>): ProjectRef | undefined {
    const project = scope === 'project' ? this.project() : undefined;
    return project && claimProject(project);
  }

  /** A program's ids are exact: a prefix that happens to match must not change another memory. */
  private ifStored<Result>(id: string, change: () => Result): Result | undefined {
    try {
      return this.get(id) && change();
    } catch (error) {
      if (errorCode(error) === 'not_found') return undefined;
      throw error;
    }
  }
}
