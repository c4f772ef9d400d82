import { Args, Flags } from '@oclif/core';
import { hasTerminal } from '../cli/ask.js';
import { ThriftCommand } from '../cli/command.js';
import { confirm } from '../cli/confirm.js';
import { countOfMemories, firstLines, memoryLine } from '../cli/memory-lines.js';
import { projectFlags, tagsFlag, workspaceFlags, workspaceFrom } from '../cli/workspace.js';
import { ThriftError } from '../lib/base/errors.js';
import { type MemoryFilter, memoriesMatching } from '../lib/memory/filter.js';
import { type Forgotten, forgetAll, forgetShown, nextUndo, type Restored, undoRemoval } from '../lib/memory/forget.js';
import { SCOPES, shortId } from '../lib/memory/store/record.js';
import type { Workspace } from '../lib/memory/workspace.js';
import { preview } from '../lib/text/display.js';

/** For one id, the fields of that memory stand at the top too. */
type Output =
  | (Partial<Forgotten> & { forgotten: Forgotten[]; wouldForget?: Forgotten[] })
  | { restored: Forgotten[]; wouldRestore?: Forgotten[] };

interface Consent {
  yes: boolean;
  'dry-run': boolean;
}

const lineOf = ({ id, text }: Forgotten): string => `${shortId(id)}: ${preview(text)}`;

/** With its project, since the last removal may have been made in another, or on another machine. */
const restoredLine = (memory: Restored): string => (memory.record ? memoryLine(memory.record) : lineOf(memory));

const withoutRecords = (restored: readonly Restored[]): Forgotten[] =>
  restored.map(({ record: _record, ...memory }) => memory);

export default class Forget extends ThriftCommand {
  static override summary = 'Remove stored memories, by id or by filter.';
  static override description =
    'A filter shows what it would remove, and asks. A memory must meet all of its parts, and other projects are left alone unless named. The text stays in the log, and --undo brings it back, until "thrift compact" erases it.';
  static override examples = [
    '<%= config.bin %> forget 3f2a9c1e 9b04d7aa',
    '<%= config.bin %> forget --scope session --older-than 2w',
    '<%= config.bin %> forget --project old-shop --yes',
    '<%= config.bin %> forget --undo',
  ];
  static override strict = false;
  static override args = {
    id: Args.string({ description: 'Ids, or any unambiguous start of each.', ignoreStdin: true }),
  };
  static override flags = {
    tag: tagsFlag({ summary: 'Those with any of these tags. Repeatable.' }),
    scope: Flags.string({ summary: 'Those in this scope.', options: [...SCOPES] }),
    'older-than': Flags.string({ summary: 'Those older than a duration (12h, 90d, 1y) or a date.', helpValue: 'AGE' }),
    ...projectFlags,
    yes: Flags.boolean({ char: 'y', summary: 'Do not ask.' }),
    'dry-run': Flags.boolean({ summary: 'Only show what the filter would remove, or what --undo would restore.' }),
    undo: Flags.boolean({
      summary: 'Bring back the last removal, from any project or machine. In a terminal it asks first.',
    }),
    ...workspaceFlags,
  };

  async run(): Promise<Output> {
    // A bare --project means this one.
    const given = this.argv.flatMap((word, at) =>
      word === '--project' && (this.argv[at + 1] ?? '-').startsWith('-') ? '--project=.' : word,
    );
    const { argv, flags } = await this.parse(Forget, given);
    const ids = argv as string[];
    const filter = { tags: flags.tag, scope: flags.scope, olderThan: flags['older-than'], project: flags.project };
    const hasFilter = Object.values(filter).some((part) => part !== undefined);
    if ([ids.length > 0, hasFilter, flags.undo].filter(Boolean).length !== 1) {
      this.error('Give either ids, or a filter (--tag, --scope, --older-than, --project), or --undo.');
    }
    if (flags['dry-run'] && ids.length > 0) this.error('--dry-run goes with a filter or --undo. Nothing was changed.');

    const workspace = workspaceFrom(flags);
    if (flags.undo) return this.undo(workspace, flags);
    if (hasFilter) return this.byFilter(workspace, { ...filter, allProjects: flags['all-projects'] }, flags);
    const forgotten = forgetAll(workspace, ids);
    for (const line of firstLines(forgotten, (memory) => `Forgot ${lineOf(memory)}`)) this.print(line);
    this.sayWhatIsShared(forgotten);
    return { ...(ids.length === 1 && forgotten[0]), forgotten };
  }

  private async byFilter(
    workspace: Workspace,
    filter: MemoryFilter,
    { yes, 'dry-run': isDryRun }: Consent,
  ): Promise<Output> {
    const matches = memoriesMatching(workspace, filter);
    const count = countOfMemories(matches.length);
    for (const line of firstLines(matches, memoryLine)) this.print(line);
    if (isDryRun || matches.length === 0) {
      this.print(matches.length === 0 ? 'No memory matches.' : `Would forget ${count}.`);
      return { forgotten: [], wouldForget: matches.map(({ id, text }) => ({ id, text })) };
    }
    if (!yes && (!hasTerminal() || this.jsonEnabled())) {
      throw new ThriftError('confirmation_needed', `That would forget ${count}. Add --yes to do it.`);
    }
    if (!yes && !(await confirm(`Forget ${count}?`, 'no'))) {
      this.print('Nothing was forgotten.');
      return { forgotten: [] };
    }
    const forgotten = forgetShown(workspace, matches);
    this.print(`Forgot ${countOfMemories(forgotten.length)}. Undo it with "thrift forget --undo".`);
    this.sayWhatIsShared(forgotten);
    return { forgotten };
  }

  private async undo(workspace: Workspace, { yes, 'dry-run': isDryRun }: Consent): Promise<Output> {
    const shown = isDryRun || (!yes && hasTerminal() && !this.jsonEnabled()) ? nextUndo(workspace) : undefined;
    if (shown) {
      const count = countOfMemories(shown.restored.length);
      for (const line of firstLines(shown.restored, restoredLine)) this.print(line);
      if (isDryRun || !(await confirm(`Restore ${count}?`, 'no'))) {
        this.print(isDryRun ? `Would restore ${count}.` : 'Nothing was restored.');
        return { restored: [], wouldRestore: withoutRecords(shown.restored) };
      }
    }
    const restored = undoRemoval(workspace, shown?.removal);
    for (const line of firstLines(restored, (memory) => `Restored ${restoredLine(memory)}`)) this.print(line);
    return { restored: withoutRecords(restored) };
  }

  private sayWhatIsShared(forgotten: readonly Forgotten[]): void {
    for (const file of new Set(forgotten.flatMap(({ sharedIn }) => sharedIn ?? []))) {
      this.print(
        `${file} still holds ${forgotten.length > 1 ? 'some of that' : 'its'} text for your team, but it is hidden from you.`,
      );
    }
  }
}
