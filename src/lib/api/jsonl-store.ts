import { errorCode, ThriftError } from '../base/errors.js';
import { isObject } from '../base/values.js';
import { expandPath } from '../disk/paths.js';
import { claimProject, findProject, type Project, type ProjectRef } from '../disk/project.js';
import { recordsWithIds, selectRecords } from '../memory/index/record-reader.js';
import { MemoryStore, patched } from '../memory/memory-store.js';
import { createRecord, requireOwner, requireText } from '../memory/store/checks.js';
import type { MemoryRecord } from '../memory/store/record.js';
import { cleanTags } from '../memory/store/tags.js';
import type { MemoryInput } from './types.js';

export interface JsonlStoreOptions {
  /** The log; its index and lock are created beside it. Without a path, the store is in memory. */
  path?: string;
  /** A folder of the project that scope `project` means. */
  projectRoot?: string;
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
    const checked = { ...patch, tags: cleanTags(patch.tags) };
    const patchOf = (record: MemoryRecord): Partial<MemoryRecord> => {
      const project = record.project ?? this.projectFor(patch);
      const changesOwner = [patch.scope, patch.agentId, patch.sessionId].some((value) => value !== undefined);
      if (changesOwner) requireOwner(patched(record, { ...checked, project }, now));
      return { ...checked, project };
    };
    return this.ifStored(id, () => this.store.update(id, patchOf, Number(now)));
  }

  remove(id: string): boolean {
    return this.ifStored(id, () => this.store.remove(id)) !== undefined;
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

  private projectFor({ scope }: Partial<MemoryInput>): ProjectRef | undefined {
    const project = scope === 'project' ? this.project() : undefined;
    return project && claimProject(project);
  }

  /** A program's ids are exact: a prefix that happens to match must not change another memory. */
  private ifStored(id: string, change: () => MemoryRecord): MemoryRecord | undefined {
    try {
      return this.get(id) && change();
    } catch (error) {
      if (errorCode(error) === 'not_found') return undefined;
      throw error;
    }
  }
}
