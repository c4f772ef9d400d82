import { Flags } from '@oclif/core';
import { countFlag, pathFlags } from '../../cli/flags.js';
import { narrowingFlags, narrowingFrom, PanelCommand, panelFrom } from '../../cli/panel/command.js';
import { memoryTable } from '../../cli/panel/tables.js';
import type { MemoryView } from '../../lib/panel/views.js';
import { MEMORY_ORDERS, MEMORY_STATES, NO_MEMORIES } from '../../lib/panel/wording.js';
import { formatCount } from '../../lib/text/display.js';

export default class Memories extends PanelCommand {
  static override summary = 'List stored memories, and how often each was recalled.';
  static override description =
    'It covers every project and scope, and disabled memories too. A period keeps those that were changed or recalled in it. --json has the full text.';
  static override examples = [
    '<%= config.bin %> panel memories --project . --sort least-recalled',
    '<%= config.bin %> panel memories --scope org --search deploy --json',
  ];
  static override flags = {
    search: Flags.string({
      summary: 'Words, "phrases" and #tags that must all occur in the text, tags, cues, agent or id.',
      helpValue: 'WORDS',
    }),
    scope: Flags.string({ summary: 'Only this scope.', helpValue: 'project|org|agent|session' }),
    ...narrowingFlags,
    state: Flags.option({ options: MEMORY_STATES })({ summary: 'Only those in this state.' }),
    agent: Flags.string({ summary: "Only this agent's.", helpValue: 'ID' }),
    sort: Flags.option({ options: MEMORY_ORDERS })({
      summary: 'With "newest", pinned memories come first.',
      default: 'newest',
    }),
    limit: countFlag({ summary: 'The most to show.', default: 1000 }),
    offset: countFlag({ summary: 'How many to skip.', default: 0 }),
    ...pathFlags,
  };

  async run(): Promise<{ memories: MemoryView[]; offset: number; total: number }> {
    const { flags } = await this.parse(Memories);
    const { search, scope, state, agent: agentId, sort: order, limit, offset } = flags;
    const panel = panelFrom(flags);
    const { items: memories, total } = panel.memories({
      ...narrowingFrom(flags),
      search,
      scope,
      state,
      agentId,
      order,
      limit,
      offset,
    });
    const summary = panel.summary();
    const end = offset + memories.length;
    if (memories.length > 0) this.print(memoryTable(memories, process.stdout.columns));
    else if (total > 0) this.print(`This page is empty: the list ends at ${formatCount(total)}.`);
    else this.print(summary.memoryCount === 0 ? NO_MEMORIES : 'No memory matches. Try fewer filters.');
    if (end < total) this.notify(`${formatCount(total - end)} more. See them with --offset ${end}.`);
    this.warnOfTrouble(summary);
    return { memories, offset, total };
  }
}
