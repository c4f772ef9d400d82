import { Flags } from '@oclif/core';
import { ask, hasTerminal } from '../cli/ask.js';
import { ThriftCommand } from '../cli/command.js';
import { firstLines, memoryLine } from '../cli/memory-lines.js';
import { walkThrough } from '../cli/review/walk.js';
import { projectFlags, workspaceFlags, workspaceFrom } from '../cli/workspace.js';
import { FINDING_KINDS, type Finding } from '../lib/memory/review/finding.js';
import { DEFAULT_IDLE, review } from '../lib/memory/review/review.js';
import { keepMemories } from '../lib/memory/review/settle.js';
import type { MemoryRecord } from '../lib/memory/store/record.js';
import { plural } from '../lib/text/display.js';

const PREVIEW_CHARACTERS = 160;

const describe = ({ reason, memories }: Finding): string =>
  [reason, ...memories.map((memory) => `  ${memoryLine(memory, PREVIEW_CHARACTERS)}`)].join('\n');

export default class Review extends ThriftCommand {
  static override summary = 'Find memories that are probably wrong or dead weight.';
  static override description =
    'It finds pairs that differ in a number or a negation, memories that name a missing file, near duplicates, and what has expired or was never recalled. In a terminal you keep, edit, merge or forget each. It deletes nothing by itself.';
  static override examples = [
    '<%= config.bin %> review',
    '<%= config.bin %> review --kind expired --list',
    '<%= config.bin %> review --keep 3f2a9c1e',
  ];
  static override flags = {
    list: Flags.boolean({ summary: 'Only list, as it does outside a terminal.' }),
    kind: Flags.option({ options: FINDING_KINDS, multiple: true })({ summary: 'Only this kind. Repeatable.' }),
    idle: Flags.string({
      summary: 'How old a memory must be to count as never recalled.',
      default: DEFAULT_IDLE,
      helpValue: 'AGE',
    }),
    keep: Flags.string({
      summary: 'Say that this memory holds: it is revived, its age starts again and its findings go. Repeatable.',
      multiple: true,
      helpValue: 'ID',
    }),
    ...projectFlags,
    ...workspaceFlags,
  };

  async run(): Promise<{ findings: Finding[] } | { kept: MemoryRecord[] }> {
    const { flags } = await this.parse(Review);
    const workspace = workspaceFrom(flags);
    if (flags.keep) {
      const kept = keepMemories(workspace, flags.keep);
      for (const memory of kept) this.print(`Kept ${memoryLine(memory)}`);
      return { kept };
    }

    const { kind: kinds, idle, project, 'all-projects': allProjects } = flags;
    const findings = review(workspace, { kinds, idle, project, allProjects });
    if (findings.length === 0) this.print('Nothing to review.');
    else if (flags.list || this.jsonEnabled() || !hasTerminal() || !process.stdout.isTTY) this.list(findings);
    else await walkThrough(workspace, findings, { ask, say: (text) => this.print(text) });
    return { findings };
  }

  private list(findings: readonly Finding[]): void {
    for (const kind of FINDING_KINDS) {
      const ofKind = findings.filter((finding) => finding.kind === kind);
      for (const line of firstLines(ofKind, describe)) this.print(line);
    }
    const next = 'Go through them with "thrift review" in a terminal, or use "review --keep ID" and "forget ID".';
    this.print(`\n${plural(findings.length, 'finding')}. ${next}`);
  }
}
