import path from 'node:path';
import { ThriftError } from '../base/errors.js';
import { MAX_SOURCE_BYTES, readTextFile, realPath, statOrNothing, writeAtomically } from '../disk/files.js';
import { guarded, guardedName } from '../disk/guard.js';
import { withLock } from '../disk/lock.js';
import { foldersUpFrom } from '../disk/paths.js';
import { LIST } from '../disk/sql-lists.js';
import type { Sqlite } from '../disk/sqlite.js';
import { idsOf, memoryCollections } from '../memory/index/collections.js';
import { selectRecords } from '../memory/index/record-reader.js';
import { type Caller, collectionsInScope } from '../memory/recall/visibility.js';
import type { MemoryRecord, Scope } from '../memory/store/record.js';
import type { Workspace } from '../memory/workspace.js';
import { encodeText, PLAIN_FORM } from '../text/encoding.js';
import { canonicalText } from '../text/fingerprint.js';
import { type ExportFormat, LAYOUTS } from './export-formats.js';
import { type Merged, merge } from './export-merge.js';
import { isSharedPath } from './identity.js';
import { MAX_STORE_BYTES } from './read-source.js';

export interface ExportRequest extends Caller {
  /** An absolute path to a file or a folder. Without one, the export is returned as `text`. */
  target?: string;
  format?: ExportFormat;
  /** `all` is the whole store, other projects included. */
  scope?: Scope | 'all';
  tags?: readonly string[];
  allowSecret?: boolean;
}

export interface ExportReport extends Omit<Merged, 'parts'> {
  path?: string;
  text?: string;
  format: ExportFormat;
  /** Under `.thrift/`, where teammates' recall finds it. */
  isShared: boolean;
  /** In the export, including those that were there before. */
  memories: number;
}

function chosenRecords(db: Sqlite, workspace: Workspace, request: ExportRequest): MemoryRecord[] {
  const { agentId, sessionId, tags = [] } = request;
  const scope = request.scope ?? (agentId ? 'agent' : sessionId ? 'session' : 'project');
  const isEveryOwner = (scope === 'agent' && !agentId) || (scope === 'session' && !sessionId);
  const collections =
    scope === 'all' || isEveryOwner
      ? memoryCollections(db).filter(({ owner }) => scope === 'all' || owner.scope === scope)
      : collectionsInScope(db, workspace, scope, request);
  const wanted = new Set(tags.map(canonicalText));
  const records = selectRecords(db, `WHERE collection IN ${LIST} ORDER BY seq`, idsOf(collections)).filter(
    (record) => wanted.size === 0 || record.tags?.some((tag) => wanted.has(canonicalText(tag))),
  );
  // Without its project, a memory belongs wherever it is imported, and no local path travels with it.
  return scope === 'project' ? records.map((record) => ({ ...record, project: undefined })) : records;
}

function fileFor({ target, format }: ExportRequest): string | undefined {
  if (target === undefined) return undefined;
  const isFolder =
    statOrNothing(target)?.isDirectory() ?? (path.basename(target) === '.thrift' || target.endsWith(path.sep));
  return isFolder ? path.join(target, format === 'jsonl' ? 'memories.jsonl' : 'memories.md') : target;
}

function requireSafeTarget(workspace: Workspace, file: string, isShared: boolean, request: ExportRequest): void {
  if (workspace.store.path && realPath(file) === realPath(workspace.store.path)) {
    throw new ThriftError('invalid_target', `${file} is the store itself. Name another file.`);
  }
  guardedName(file, workspace.project()?.path, workspace.userHome);
  if (!isShared) return;
  const owner = foldersUpFrom(file).find((folder) => path.basename(folder).toLowerCase() === '.thrift') as string;
  guarded(path.dirname(owner), file);
  if (request.agentId || request.sessionId || !['project', 'org'].includes(request.scope ?? 'project')) {
    const advice = 'Export to a file outside .thrift instead.';
    throw new ThriftError('invalid_scope', `Only the scopes project and org can be shared with a team. ${advice}`);
  }
}

function sharingWarnings(format: ExportFormat, bytes: number): string[] {
  if (format !== 'markdown') return ['Recall reads only Markdown under .thrift. Teammates must import this file.'];
  return bytes > MAX_SOURCE_BYTES ? ['Recall skips a file over 4 MiB. Export to several files, with --tag.'] : [];
}

export function exportMemories(workspace: Workspace, request: ExportRequest): ExportReport {
  const file = fileFor(request);
  const format = request.format ?? (/\.(jsonl?|ndjson)$/i.test(file ?? '') ? 'jsonl' : 'markdown');
  const layout = LAYOUTS[format];
  const isShared = file !== undefined && isSharedPath(workspace, file);
  if (file) requireSafeTarget(workspace, file, isShared, request);

  const write = (): ExportReport => {
    const old = file ? readTextFile(file, MAX_STORE_BYTES) : undefined;
    const oldParts = file && old?.text.trim() ? layout.parse(old.text, file) : layout.opening;
    const { parts, ...counts } = workspace.store.read((db) =>
      merge(db, oldParts, chosenRecords(db, workspace, request), {
        ...request,
        layout,
        isShared,
        logPath: workspace.store.path,
        now: workspace.now(),
      }),
    );
    const text = parts.map(({ lines }) => `${lines.join('\n')}\n`).join('');
    const report = { format, isShared, memories: parts.filter(({ memory }) => memory).length, ...counts };
    if (!file) return { text, ...report };

    const bytes = encodeText(text, old?.form ?? PLAIN_FORM);
    if (text !== old?.text) writeAtomically(file, bytes, isShared ? 'shared' : 'private');
    if (isShared) report.warnings.push(...sharingWarnings(format, bytes.length));
    return { path: file, ...report };
  };
  return file && workspace.dataHome ? withLock(path.join(workspace.dataHome, 'exports'), write) : write();
}
