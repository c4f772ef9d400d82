// Gives each incoming memory its owner, tags and id.
import path from 'node:path';
import { isInside, portablePath } from '../disk/paths.js';
import type { ProjectRef } from '../disk/project.js';
import { requireOwner, requireText } from '../memory/store/checks.js';
import { type ImportNote, type MemoryRecord, type Scope, toRecord } from '../memory/store/record.js';
import { cleanTags } from '../memory/store/tags.js';
import { hashText } from '../text/fingerprint.js';
import { derivedId, ownerKey } from './identity.js';
import type { Incoming } from './incoming.js';
import type { ReadFile } from './read-source.js';

export interface Destination {
  /** As the user gave it. It overrides the scope that a record comes with. */
  scope?: Scope;
  /** For text that comes with no scope. */
  defaultScope: Scope;
  project?: ProjectRef;
  agentId?: string;
  tags: readonly string[];
  now: number;
}

/** One file's part in an import. */
export interface Origin {
  file: ReadFile;
  owner: Pick<MemoryRecord, 'scope' | 'project' | 'agentId'>;
  note: ImportNote;
  tags: string[];
}

export interface Candidate {
  origin: Origin;
  line: number;
  record: MemoryRecord;
  /** It came with its id. Otherwise its id stands for its text and owner. */
  hasOwnId: boolean;
  /** Its owner is this import's choice, so the same id under another owner is another memory. */
  isRehomed: boolean;
  exportedSum?: string;
}

/** Undefined if the file has no place in the layout `PROJECT/AGENT.md`, which scope `agent` needs. */
export function originOf(file: ReadFile, to: Destination, isShared: boolean): Origin | undefined {
  const scope = to.scope ?? (file.format === 'export' ? 'project' : to.defaultScope);
  const [folder, ...below] = file.name.split('/');
  const isByLayout = scope === 'agent' && !to.agentId;
  if (isByLayout && below.length === 0) return undefined;

  const project = scope === 'project' ? to.project : undefined;
  const agentId = isByLayout ? path.parse(file.name).name : to.agentId;
  // Relative inside the project, so that a move or a second clone is the same file.
  const inProject = project && isInside(project.path, file.file);
  const from = hashText(inProject ? portablePath(project.path, file.file) : file.file);
  const layoutTags = isByLayout ? ['agent-memory', `project:${folder}`] : [];
  return {
    file,
    owner: { scope, project, agentId: scope === 'agent' ? agentId : undefined },
    note: isShared ? { from, shared: true } : { from },
    tags:
      file.format === 'knowledge-graph'
        ? ['import:knowledge-graph']
        : ['import:markdown', ...layoutTags, `path:${file.name}`],
  };
}

const tagsOf = (...lists: (readonly string[] | undefined)[]): string[] | undefined => {
  const tags = cleanTags(lists.flatMap((list) => list ?? []));
  return tags?.length ? tags : undefined;
};

/** Throws a ThriftError if the memory cannot be stored. */
export function candidateOf(origin: Origin, incoming: Incoming, to: Destination): Candidate {
  const { line, text, fields } = incoming;
  const { owner, note } = origin;
  if (!fields) {
    requireOwner(owner);
    const { cues, pinned } = incoming;
    const record = toRecord({
      id: derivedId(ownerKey(owner), text),
      ...owner,
      text: requireText(text),
      tags: tagsOf(origin.tags, incoming.tags, to.tags),
      cues,
      pinned,
      createdAt: to.now,
      imported: pinned ? { ...note, pinned } : note,
    });
    return { origin, line, record, hasOwnId: false, isRehomed: true };
  }

  // An old log may hold a memory over the limit. It is recalled in pieces.
  requireText(text, Number.POSITIVE_INFINITY);
  const record = toRecord({ createdAt: to.now, ...fields, scope: fields.scope ?? owner.scope, text });
  const isRehomed = to.scope !== undefined || (record.scope === 'project' && !record.project);
  if (to.scope) Object.assign(record, owner, { agentId: owner.agentId ?? record.agentId });
  else if (isRehomed) record.project = to.project;
  if (to.tags.length > 0) record.tags = tagsOf(record.tags, to.tags);
  requireOwner(record);
  return {
    origin,
    line,
    record: note.shared ? Object.assign(record, { imported: note }) : record,
    hasOwnId: true,
    isRehomed,
    exportedSum: incoming.exportedSum,
  };
}
