import { Args } from '@oclif/core';
import { countFlag } from '../cli/flags.js';
import { noteOn } from '../cli/recall-report.js';
import { TextCommand } from '../cli/text-command.js';
import { callerFlags, tagsFlag, workspaceFlags, workspaceFrom } from '../cli/workspace.js';
import { formatTime } from '../lib/base/time.js';
import { DEFAULT_SEARCH_LIMIT, type FoundMemory, search, withRecords } from '../lib/memory/search.js';
import { shortId } from '../lib/memory/store/record.js';

/** A person reads this, not a model, so only the limit and the owner's controls bound it. */
const NO_BUDGET = Number.MAX_SAFE_INTEGER;

function describe({ id, scope, pinned, tags = [], text, source, age, expiresAt }: FoundMemory): string {
  const exportedIn = source && !id.startsWith(source.path) && source.path;
  const times = [age && `${age} old`, expiresAt && `expires ${formatTime(expiresAt)}`];
  const labels = [scope, exportedIn, pinned && 'pinned', ...times, ...tags.map((tag) => `#${tag}`)].filter(Boolean);
  return `${[shortId(id), ...labels].join('  ')}\n${text.replace(/^/gm, '    ')}`;
}

export default class Search extends TextCommand {
  static override summary = 'Browse memories and instruction files, with their ids.';
  static override description =
    'Unlike recall, it shows weak matches too and writes no receipt. Without a query it lists the newest.';
  static override examples = [
    '<%= config.bin %> search migrations',
    '<%= config.bin %> search --tag billing --limit 50 --json',
  ];
  static override args = { query: Args.string({ description: 'Words to look for.', ignoreStdin: true }) };
  static override flags = {
    limit: countFlag({ summary: 'The most results to show.', default: DEFAULT_SEARCH_LIMIT }),
    ...callerFlags,
    tag: tagsFlag({ summary: 'Only memories with any of these tags. Repeatable.' }),
    ...workspaceFlags,
  };

  async run(): Promise<{ memories: FoundMemory[]; hasMore: boolean; note?: string; warnings: string[] }> {
    const { args, flags } = await this.parse(Search);
    const workspace = workspaceFrom(flags);
    const result = search(workspace, {
      task: args.query,
      limit: flags.limit,
      budgetTokens: NO_BUDGET,
      agentId: flags['agent-id'],
      sessionId: flags['session-id'],
      tags: flags.tag,
      metering: 'never',
      receipt: {},
    });

    const memories = withRecords(workspace, result.memories);
    const hasMore = result.receipt.hasMoreRelevantMemory;
    const note = noteOn(result) ?? (hasMore ? 'There are more. Raise --limit or narrow the search.' : undefined);
    for (const memory of memories) this.print(describe(memory));
    for (const warning of result.warnings) this.notify(`Warning: ${warning}`);
    if (note) this.notify(note);
    return { memories, hasMore, note, warnings: result.warnings };
  }
}
