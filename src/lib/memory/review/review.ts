// What is probably wrong or dead weight. It only reads.
import { MeterSummary } from '../../accounting/meter/summary/meter-summary.js';
import { recallCounts } from '../../accounting/meter/summary/queries.js';
import { ThriftError } from '../../base/errors.js';
import { formatTime, requireTime } from '../../base/time.js';
import { statOrNothing } from '../../disk/files.js';
import { asProject, belongsTo, type ProjectRef } from '../../disk/project.js';
import { hashText } from '../../text/fingerprint.js';
import { type MemoryFilter, memoriesMatching } from '../filter.js';
import { statedAt } from '../store/age.js';
import { hasExpired, type MemoryRecord } from '../store/record.js';
import type { OwnerView } from '../workspace.js';
import { FINDING_KINDS, type Finding, type FindingKind, inOrderOfMerging } from './finding.js';
import { missingFilesUnder } from './missing-files.js';
import { findPairs } from './pairs.js';

export const DEFAULT_IDLE = '30d';

export interface ReviewRequest extends Pick<MemoryFilter, 'project' | 'allProjects'> {
  kinds?: readonly FindingKind[];
  /** How long a memory may go without its first recall: a duration or a date. */
  idle?: string;
}

/** Changes with the texts, so that what the owner kept is asked about again only once it was edited. */
const keyOf = (...texts: string[]): string => hashText(texts.join('\n'));

function finding(kind: FindingKind, reason: string, memories: Finding['memories'], ...about: string[]): Finding {
  return { kind, reason, key: keyOf(...about, ...memories.map(({ text }) => text).sort()), memories };
}

const wasKept = ({ kept }: MemoryRecord, key: string): boolean => Array.isArray(kept) && kept.includes(key);

/** Whether one recall could return both. */
function areSeenTogether(a: MemoryRecord, b: MemoryRecord): boolean {
  if (a.scope !== b.scope) return true;
  if (a.scope === 'agent') return a.agentId === b.agentId;
  if (a.scope === 'session') return a.sessionId === b.sessionId;
  if (a.scope !== 'project' || !a.project || !b.project) return true;
  // Both ways, since one may be from before the project had an id.
  return belongsTo(a.project, asProject(b.project), undefined) || belongsTo(b.project, asProject(a.project), undefined);
}

function pairFindings(records: readonly MemoryRecord[]): Finding[] {
  const isOpen = (a: MemoryRecord, b: MemoryRecord): boolean => {
    const key = (a.kept || b.kept) && keyOf(...[a.text, b.text].sort());
    return areSeenTogether(a, b) && !(key && (wasKept(a, key) || wasKept(b, key)));
  };
  const oldestFirst = records.toSorted((a, b) => statedAt(a) - statedAt(b));
  return findPairs(oldestFirst, isOpen).map(({ older, newer, differsIn }) => {
    // The narrower one may be an exception, which a merge would make the rule.
    const [{ scope }] = inOrderOfMerging(older, newer);
    const caution = older.scope === newer.scope ? '' : `. Merged, they would hold for the whole ${scope}`;
    return differsIn
      ? finding('conflict', `These differ in a ${differsIn}${caution}`, [older, newer])
      : finding('duplicate', `These say nearly the same${caution}`, [older, newer]);
  });
}

/** A project's files are looked for in the checkout at hand, else where the memory was stored. */
function fileFindings(view: OwnerView, records: readonly MemoryRecord[]): Finding[] {
  const here = view.project();
  const finders = new Map<string, (text: string) => string[]>();
  const finderFor = (ref: ProjectRef): ((text: string) => string[]) => {
    const root = here?.gitFolder && belongsTo(ref, here, view.userHome) ? here.path : ref.path;
    if (!finders.has(root)) finders.set(root, statOrNothing(root)?.isDirectory() ? missingFilesUnder(root) : () => []);
    return finders.get(root) as (text: string) => string[];
  };
  return records.flatMap((record) => {
    const files = record.scope === 'project' && record.project ? finderFor(record.project)(record.text) : [];
    if (files.length === 0) return [];
    const reason = `Names ${files.join(', ')}, which the project does not have`;
    const found = { ...finding('missing-file', reason, [record], ...files), files };
    return wasKept(record, found.key) ? [] : found;
  });
}

function idleFindings({ meterPath }: OwnerView, records: readonly MemoryRecord[], before: number): Finding[] {
  const old = records.filter((record) => statedAt(record) <= before);
  if (meterPath === undefined || old.length === 0) return [];
  const meter = new MeterSummary(meterPath);
  try {
    const counts = meter.read((db) => recallCounts(db));
    return old
      .filter(({ id }) => !counts.has(id))
      .map((record) => finding('never-recalled', 'Never recalled', [record]));
  } finally {
    meter.close();
  }
}

/** In the order of `FINDING_KINDS`. Without a meter, nothing counts as never recalled. */
export function review(view: OwnerView, request: ReviewRequest = {}): Finding[] {
  const { kinds = FINDING_KINDS, idle = DEFAULT_IDLE, project, allProjects } = request;
  if (!Array.isArray(kinds) || !kinds.every((kind) => FINDING_KINDS.includes(kind))) {
    throw new ThriftError('invalid_arguments', `The kinds must be a list from: ${FINDING_KINDS.join(', ')}.`);
  }
  const now = view.now();
  const idleBefore = requireTime('The idle time', idle, 'before', now);
  const records = memoriesMatching(view, { project, allProjects });
  const live = records.filter((record) => !record.disabled && !hasExpired(record, now));
  const wants = (...some: FindingKind[]): boolean => some.some((kind) => kinds.includes(kind));
  const findings = [
    ...records
      .filter((record) => hasExpired(record, now))
      .map((record) => finding('expired', `Expired ${formatTime(record.expiresAt as number)}`, [record])),
    ...(wants('conflict', 'duplicate') ? pairFindings(live) : []),
    ...(wants('missing-file') ? fileFindings(view, live) : []),
    ...(wants('never-recalled') ? idleFindings(view, live, idleBefore) : []),
  ];
  return FINDING_KINDS.flatMap((kind) => (wants(kind) ? findings.filter((each) => each.kind === kind) : []));
}
