import path from 'node:path';
import { ThriftError } from '../base/errors.js';
import type { Place } from '../clients/client.js';
import { statOrNothing } from '../disk/files.js';
import { resolvePaths } from '../disk/paths.js';
import { generatorOf } from '../topics/generators.js';
import type { NativeClient } from '../topics/native.js';
import { isFirstVersion, recordPath } from '../topics/record.js';
import { textOrNothing } from '../topics/slimmed.js';
import { isAsDrafted, redraft } from './again.js';
import { whyDeclined, whyGenerated } from './declined.js';
import { MIN_SAVING } from './figures.js';
import { type BrokenLink, brokenAmong } from './incoming-links.js';
import { type Site, topicsFolderOf } from './layout/index-lines.js';
import { type CopyChanges, changeCopies, planCopies } from './native/renew.js';
import { createPlanner, type Draft, type PlanSummary } from './planner.js';
import { writeBrief } from './plans/brief.js';
import { readPlan } from './plans/read-plan.js';
import { SavedPlan } from './plans/saved.js';
import type { Project } from './project.js';
import { RepositoryFiles } from './repository-files.js';
import { type Choices, tokensOf } from './rules/verdicts.js';
import { split } from './split.js';
import { type FileState, readState } from './state.js';
import { findGeneratedNotice, type GeneratedNotice } from './structure/generated.js';
import { type Outline, readOutline } from './structure/outline.js';
import { cutIntoUnits } from './structure/units.js';
import { findTarget, loadedFiles, type Target } from './target.js';
import { existingSlimOf, isOfFirstVersion, notesOnDroppedLabels, topicName, type Whole, wholeOf } from './whole.js';
import { exclusively, makeWhole, writeSplit } from './write.js';

export interface SlimReport extends PlanSummary {
  /** From the project's root. */
  file: string;
  /** `unchanged`: it is slimmed already, just as this plan would have it. */
  status: 'planned' | 'applied' | 'unchanged' | 'declined';
  /** `earlier`: the slim that is in place, with the rules asked only about what is new. */
  plannedBy: 'rules' | 'plan' | 'earlier';
  isPrivate: boolean;
  /** The `.thrift` that holds its topics, from the project's root. */
  slimFolder: string;
  brokenLinks: BrokenLink[];
  /** The topics' copies as clients' own rules. */
  nativeCopies: string[];
  notes: string[];
}

/** The core and the topics of a plan that is not carried out. Paths are from the project's root. */
export interface PlannedFiles {
  source: string;
  texts: ReadonlyMap<string, string>;
}

export interface SlimJob {
  files: () => PlannedFiles;
  plan: (choices?: Choices) => SlimReport;
  apply: (choices?: Choices) => SlimReport;
}

export interface JobOptions {
  /** A plan as JSON. Without one, the rules decide. */
  plan?: string;
  /** Lets the rules decide afresh on a file that is slimmed already. */
  replan?: boolean;
  /** Clients whose own scoped rules are to hold copies of the topics that have `paths`. */
  native?: readonly NativeClient[];
}

const NO_PATHS =
  'No topic has paths, so there is nothing for --native to copy. Add <!-- thrift:paths GLOB --> to a topic.';

/** An instruction file that was found and read. Nothing is written before a job's `apply`. */
export class SlimFile {
  readonly site: Site;
  /** The file in one piece, to which a plan's line numbers refer. */
  readonly whole: Whole;
  readonly saved: SavedPlan;
  readonly others: RepositoryFiles;
  private readonly target: Target;
  private readonly neighbours: string[];
  private readonly state: FileState;

  constructor(
    file: string | undefined,
    private readonly place: Place,
    others?: RepositoryFiles,
  ) {
    this.target = findTarget(file, place);
    const { project, source } = this.target;
    this.others = others ?? new RepositoryFiles(project, place.env);
    this.neighbours = loadedFiles(project, place).flat();
    this.state = readState(project, source, this.neighbours);
    this.whole = wholeOf(this.state);
    const keepsPlace = this.state.isSlimmed && !isOfFirstVersion(this.state);
    const folder = keepsPlace ? this.state.place.folder : this.target.folder;
    this.site = { source, folder, slimFolder: this.target.slimFolder };
    this.saved = new SavedPlan(resolvePaths({}, place.env).home, this.realPath, this.whole.text);
  }

  get project(): Project {
    return this.target.project;
  }

  get isPrivate(): boolean {
    return this.target.isPrivate;
  }

  get realPath(): string {
    return path.join(this.project.root, this.site.source);
  }

  /** Set if a program writes the file. Of a known generator's sources, it names the largest. */
  get generated(): GeneratedNotice | undefined {
    const { root } = this.project;
    const read = (file: string): string | undefined => textOrNothing(file, root);
    const generator = this.isPrivate ? undefined : generatorOf(this.realPath, root, read);
    const notice = findGeneratedNotice(this.outlineOf(this.whole));
    if (!generator) return notice;
    const sizeOf = (name: string): number => read(path.join(root, name))?.length ?? 0;
    const sources = this.project
      .find([`**/${generator.sourceFolder}/{,rules/}*.md`])
      .filter((name) => this.site.source.startsWith(name.slice(0, name.indexOf(generator.sourceFolder))));
    const [source] = sources.sort((one, other) => sizeOf(other) - sizeOf(one));
    return { ...notice, by: generator.name, source };
  }

  /** Set if no plan could help, so that nobody pays for one. */
  get refusalToPlan(): ThriftError | undefined {
    const { generated, site } = this;
    if (generated) return new ThriftError('slim_generated', whyGenerated(site.source, generated));
    const movable = cutIntoUnits(this.outlineOf(this.whole)).filter(({ fixedAs }) => !fixedAs);
    if (tokensOf(movable) >= MIN_SAVING.tokens) return undefined;
    const message = `Too little of ${site.source} can move. Blocks that other tools maintain, imports and a table of contents must stay. Leave it as it is.`;
    return new ThriftError('slim_no_gain', message);
  }

  brief(): string {
    const refusal = this.refusalToPlan;
    if (refusal) throw refusal;
    return writeBrief(this.outlineOf(this.whole), this.site.source);
  }

  /** Throws if the plan is refused. */
  check(plan: string): void {
    readPlan(plan, this.outlineOf(this.whole));
  }

  job({ plan, replan = false, native = [] }: JobOptions = {}): SlimJob {
    const { state, site } = this;
    if (native.length > 0 && this.isPrivate) {
      throw new ThriftError(
        'slim_private_file',
        `${site.source} is private, and the copies that --native writes would be committed. Leave out --native.`,
      );
    }
    const isEarlier = state.isSlimmed && plan === undefined && !replan;
    const whole = isEarlier ? wholeOf(state, { keepsNotes: !this.keepsIndex }) : this.whole;
    const outline = this.outlineOf(whole);
    const given = plan === undefined ? undefined : readPlan(plan, outline);
    const earlier = isEarlier ? existingSlimOf(state, whole) : undefined;
    const existing = earlier && { ...earlier, index: this.keepsIndex ? earlier.index : undefined };
    const planner = createPlanner(outline, {
      site,
      takenNames: this.takenNames(),
      given: given?.plan,
      existing,
      lookUp: (name) => this.lookUp(name),
      hasMatch: (glob) => this.others.hasMatch(site.folder, glob),
      generated: this.generated,
    });
    const incoming = this.others.linksTo(site.source);
    const notes = this.notes(isEarlier);

    const copiesFor = (draft: Draft): CopyChanges => {
      const topics = isAsDrafted(state, whole, existing, draft) ? state.topics : draft.layout.topics;
      return planCopies(this.project, state, { folder: site.folder, topics }, native);
    };

    const report = (draft: Draft, status: 'planned' | 'applied'): SlimReport => {
      const { layout, core: _, ...summary } = draft;
      const copies = copiesFor(draft);
      const isUnchanged =
        isAsDrafted(state, whole, existing, draft) && copies.writes.length + copies.removals.length === 0;
      const lacksPaths = native.length > 0 && copies.wanted.length === 0;
      return {
        file: site.source,
        status: draft.declined ? 'declined' : isUnchanged ? 'unchanged' : status,
        plannedBy: given ? 'plan' : existing ? 'earlier' : 'rules',
        isPrivate: this.isPrivate,
        slimFolder: path.posix.join(site.folder, site.slimFolder),
        ...summary,
        warnings: [...(given?.warnings ?? []), ...draft.warnings],
        brokenLinks: brokenAmong(incoming, site.source, layout.findHeading),
        nativeCopies: copies.wanted.map((copy) => copy.file),
        notes: [...notes, ...copies.notes, ...(lacksPaths ? [NO_PATHS] : [])],
      };
    };
    const apply = (choices?: Choices): SlimReport => {
      const draft = existing ? redraft(planner, site.source, whole, choices) : planner(choices);
      const result = report(draft, 'applied');
      if (draft.declined) throw new ThriftError(`slim_${draft.declined}`, whyDeclined(result));
      const copies = copiesFor(draft);
      this.write(draft, {
        isUnchanged: isAsDrafted(state, whole, existing, draft),
        isEarlier: isEarlier && !choices?.size,
      });
      changeCopies(this.project, copies);
      this.saved.settle();
      return result;
    };
    const files = (): PlannedFiles => {
      const { core, layout } = planner();
      const topics = layout.topics.map(({ path: file, text }) => [file, text] as const);
      return { source: site.source, texts: new Map([[site.source, core], ...topics]) };
    };
    return { files, plan: (choices) => report(planner(choices), 'planned'), apply };
  }

  private get keepsIndex(): boolean {
    return !isOfFirstVersion(this.state) && this.state.place.slimFolder === this.site.slimFolder;
  }

  private outlineOf({ text }: Whole): Outline {
    return readOutline(text, (name) => statOrNothing(path.resolve(this.realPath, '..', name))?.isFile() === true);
  }

  private lookUp(name: string): 'file' | 'folder' | undefined {
    const stats = statOrNothing(path.join(this.project.root, this.site.folder, name));
    return stats && (stats.isDirectory() ? 'folder' : 'file');
  }

  private takenNames(): string[] {
    const { sharer, topics, spare } = this.state;
    const freed = [...(sharer ? [] : topics.map((topic) => topic.path)), ...spare];
    return this.project
      .topicPaths(this.site)
      .filter((file) => !freed.includes(file))
      .map(topicName);
  }

  private notes(isEarlier: boolean): string[] {
    const { project, source, isPrivate, otherLargeFiles } = this.target;
    const topics = topicsFolderOf(this.site);
    const record = recordPath(path.posix.dirname(topics));
    const notes = [
      ...this.target.notes,
      ...this.state.notes,
      ...(isEarlier ? [] : notesOnDroppedLabels(this.state, this.whole)),
      ...otherLargeFiles.map((one) => `${one} is large too. To slim it, name it or give --all.`),
    ];
    if (isPrivate) notes.push(`${source} is private, so its topics go in ${topics}/, which git ignores.`);
    else if (project.isIgnored(`${topics}/topic.md`))
      notes.push(
        `Git ignores ${topics}/, so other clones would lack the moved text. Change .gitignore before you commit.`,
      );
    else if (project.isIgnored(record))
      notes.push(`Git ignores ${record}. Commit it with git add --force, so that any clone can undo the slim exactly.`);
    const { encoding } = this.whole.form;
    if (encoding !== 'utf-8')
      notes.push(`${source} is saved as ${encoding}, but clients read UTF-8. Save it as UTF-8.`);
    if (isEarlier && isOfFirstVersion(this.state))
      notes.push(
        `${source} was slimmed by an earlier Thrift, into larger topics. To plan it afresh, give --replan, --with or --plan.`,
      );
    return notes;
  }

  private write(draft: Draft, { isUnchanged, isEarlier }: { isUnchanged: boolean; isEarlier: boolean }): void {
    const { project, source } = this.target;
    const { state, site } = this;
    const output = draft.topics.length > 0 ? split(site, this.whole, draft) : undefined;
    const record = state.record && !isFirstVersion(state.record) ? state.record : undefined;
    // Two branches that each slim again must not both change the record.
    if (output && record && isEarlier) output.record = { ...record, source: output.record.source };
    exclusively(project, this.place, () => {
      const now = readState(project, source, this.neighbours);
      if (!now.bytes.equals(state.bytes) || !wholeOf(now).bytes.equals(this.whole.bytes)) {
        throw new ThriftError(
          'slim_file_changed',
          `${source} or a topic changed after the plan was made. Run thrift slim again.`,
        );
      }
      if (!isUnchanged) {
        makeWhole(project, state, this.whole.bytes);
        if (output) writeSplit(project, site, output);
      } else if (output && !isOfFirstVersion(state) && (!isEarlier || !record)) {
        project.replaceRecord(site, record?.source ?? source, output.record);
      }
    });
  }
}
