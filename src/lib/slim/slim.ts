// Every write replaces one file in one step, and the instruction file's own is the one that counts. Until it has
// an index it is whole, and once it has one its topics exist. So a crash at any point leaves a working state.
import { createHash } from 'node:crypto';
import path from 'node:path';
import { ThriftError } from '../base/errors.js';
import type { Place } from '../clients/client.js';
import { realPath, statOrNothing } from '../disk/files.js';
import { withLock } from '../disk/lock.js';
import { portablePath, resolvePaths } from '../disk/paths.js';
import { formatCount } from '../text/display.js';
import { decodeText } from '../text/encoding.js';
import { isSourcePath, SHELVES, topicsFolder } from '../topics/record.js';
import type { Part } from './layout.js';
import { type Choices, createPlanner, joinLines, MIN_FILE_TOKENS, type PlanSummary, type SlimPlan } from './plan.js';
import type { Project } from './project.js';
import { type Split, split } from './split.js';
import { type FileState, readState } from './state.js';
import { findTarget, loadedFiles, projectAround } from './target.js';

export interface SlimReport extends PlanSummary {
  /** From the project's root. */
  file: string;
  /** `unchanged`: it is slimmed already, just as this plan would have it. */
  status: 'planned' | 'applied' | 'unchanged' | 'declined';
  isPrivate: boolean;
  notes: string[];
}

export interface SlimJob {
  plan: (choices?: Choices) => SlimReport;
  apply: (choices?: Choices) => SlimReport;
}

export interface UndoReport {
  files: { file: string; topics: number; editedLines: number }[];
  notes: string[];
}

function makeWhole(project: Project, state: FileState): void {
  const { sharer } = state;
  if (state.isSlimmed) project.write(state.source, state.whole.bytes);
  project.removeUnfinished(state.record?.topics.map((topic) => topic.path) ?? []);
  if (!sharer) for (const topic of state.topics) project.remove(topic.path);
  if (state.record)
    project.replaceRecord(state.record.source, sharer ? { ...state.record, source: sharer } : undefined);
  project.tidy();
}

function writeSplit(project: Project, source: string, { core, topics, record }: Split): void {
  project.replaceRecord(source, record);
  try {
    for (const topic of topics) project.write(topic.path, topic.bytes);
    project.write(source, core);
  } catch (error) {
    makeWhole(project, readState(project, source, []));
    throw error;
  }
}

function isAsPlanned(state: FileState, plan: SlimPlan): boolean {
  const isSame = ({ path: file, lines }: Part): boolean =>
    state.topics.some((topic) => topic.path === file && topic.text === joinLines(lines));
  const topics = plan.parts.slice(1);
  const hasSameCore = decodeText(state.bytes).text === joinLines(plan.coreLines);
  return state.isSlimmed && hasSameCore && topics.length === state.topics.length && topics.every(isSame);
}

function exclusively<Result>(project: Project, { env }: Place, work: () => Result): Result {
  const name = createHash('sha256').update(project.root).digest('hex').slice(0, 16);
  return withLock(path.join(resolvePaths({}, env).home, 'locks', `slim-${name}`), work);
}

export function whyDeclined({ file, fileTokens, declined }: SlimReport): string {
  return declined === 'too_small'
    ? `${file} has ${formatCount(fileTokens)} tokens, too small to gain: under about ${formatCount(MIN_FILE_TOKENS)}, the index and Thrift itself cost what slimming saves. Leave it as it is.`
    : `Too little of ${file} can move to pay for the index and Thrift itself. Give it more headings, or put <!-- thrift:on-demand --> under those that few tasks need.`;
}

/** Finds and reads the file. Nothing is written before `apply`. */
export function prepareSlim(file: string | undefined, place: Place): SlimJob {
  const { project, source, isPrivate, notes: targetNotes, otherLargeFiles } = findTarget(file, place);
  const neighbours = loadedFiles(project, place).flat();
  const state = readState(project, source, neighbours);
  const shelf = isPrivate ? SHELVES.private : SHELVES.shared;
  const freed = state.sharer ? [] : state.topics.map((topic) => topic.path);
  const reserved = project
    .records()
    .filter((one) => one.source !== state.record?.source)
    .flatMap(({ topics }) => topics);
  const { text, form } = decodeText(state.whole.bytes);
  const planner = createPlanner(text, {
    source,
    topicsFolder: topicsFolder(shelf),
    takenPaths: [...project.topicPaths(shelf), ...reserved.map((topic) => topic.path)].filter(
      (one) => !freed.includes(one),
    ),
    importExists: (name) => statOrNothing(path.resolve(project.root, source, '..', name))?.isFile() === true,
    places: state.whole.places,
  });

  const notes = [
    ...targetNotes,
    ...state.notes,
    ...otherLargeFiles.map((one) => `${one} is large too. Name it to slim it.`),
  ];
  if (isPrivate) notes.push(`${source} is private, so its topics go in ${topicsFolder(shelf)}/, which git ignores.`);
  else if ([`${topicsFolder(shelf)}/topic.md`, `${shelf}/slim.json`].some((one) => project.isIgnored(one))) {
    notes.push(
      `Git ignores files in ${shelf}/, so other clones would lack the moved text. Change .gitignore before you commit.`,
    );
  }
  if (form.encoding !== 'utf-8')
    notes.push(`${source} is saved as ${form.encoding}, but clients read UTF-8. Save it as UTF-8.`);

  const report = (plan: SlimPlan, status: 'planned' | 'applied'): SlimReport => {
    const { parts: _parts, coreLines: _coreLines, ...summary } = plan;
    const outcome = plan.declined ? 'declined' : isAsPlanned(state, plan) ? 'unchanged' : status;
    return { file: source, status: outcome, isPrivate, ...summary, notes };
  };

  const apply = (choices?: Choices): SlimReport => {
    const plan = planner(choices);
    const result = report(plan, 'applied');
    if (plan.declined) throw new ThriftError(`slim_${plan.declined}`, whyDeclined(result));
    const output = plan.topics.length > 0 ? split(source, state.whole.bytes, plan) : undefined;
    exclusively(project, place, () => {
      const now = readState(project, source, neighbours);
      if (!now.bytes.equals(state.bytes) || !now.whole.bytes.equals(state.whole.bytes)) {
        throw new ThriftError(
          'slim_file_changed',
          `${source} or a topic changed after the plan was made. Run thrift slim again.`,
        );
      }
      // The same text needs no writing, but its record must catch up with any edits.
      if (result.status === 'unchanged') return project.replaceRecord(state.record?.source ?? source, output?.record);
      makeWhole(project, state);
      if (output) writeSplit(project, source, output);
    });
    return result;
  };
  return { plan: (choices) => report(planner(choices), 'planned'), apply };
}

/** Restores the named file, or else every slimmed file of the project. */
export function undoSlim(file: string | undefined, place: Place): UndoReport {
  const target = file === undefined ? undefined : findTarget(file, place);
  const project = target?.project ?? projectAround(place.cwd, place);
  const report: UndoReport = { files: [], notes: target?.notes ?? [] };
  exclusively(project, place, () => {
    const recorded = project.records().map(({ source }) => realPath(path.join(project.root, source)));
    const present = [...recorded, ...loadedFiles(project, place).flat()].filter((one) => statOrNothing(one)?.isFile());
    const sources = new Set(target ? [target.source] : present.map((one) => portablePath(project.root, one)));
    for (const source of [...sources].filter(isSourcePath)) {
      const state = readState(project, source, present);
      if (state.isSlimmed || state.record) makeWhole(project, state);
      if (state.isSlimmed)
        report.files.push({ file: source, topics: state.topics.length, editedLines: state.whole.editedLines });
      report.notes.push(...state.notes);
    }
  });
  return report;
}
