import { Args, Flags } from '@oclif/core';
import { textOrStdin } from '../cli/stdin.js';
import { TextCommand } from '../cli/text-command.js';
import { OFF_IN_A_SHELL, tagsFlag, workspaceFlags, workspaceFrom } from '../cli/workspace.js';
import { formatTime } from '../lib/base/time.js';
import { type Remembered, remember } from '../lib/memory/remember.js';
import { SCOPES, shortId } from '../lib/memory/store/record.js';
import { plural, preview } from '../lib/text/display.js';

export default class Remember extends TextCommand {
  static override summary = 'Store a fact for later sessions.';
  static override description =
    'A fact that is already stored is not stored again, but revived if it has expired. Near-duplicates are named, so that you can replace one. Text that looks like a secret is refused.';
  static override examples = [
    '<%= config.bin %> remember "Money is stored as integer cents." --tag billing',
    '<%= config.bin %> remember "Never force-push to main." --scope org --pin',
    '<%= config.bin %> remember "Staging is down for the migration." --expires 7d',
    '<%= config.bin %> remember "Install with pnpm." --replace 3f2a9c1e --cues "dependency package add"',
  ];
  static override args = {
    text: Args.string({ description: 'The fact, or - to read it from stdin.', required: true, ignoreStdin: true }),
  };
  static override flags = {
    scope: Flags.string({ summary: 'Who sees it. Default: project.', options: [...SCOPES] }),
    'agent-id': Flags.string({ summary: 'The agent that owns it, for scope agent.', helpValue: 'ID' }),
    'session-id': Flags.string({ summary: 'The session that owns it, for scope session.', helpValue: 'ID' }),
    tag: tagsFlag({ summary: 'A label to filter by. Repeatable.' }),
    cues: Flags.string({ summary: 'Other words that should find it. Never injected.', helpValue: 'WORDS' }),
    pin: Flags.boolean({ summary: 'Recall it for every task.', allowNo: true }),
    expires: Flags.string({
      summary: 'When it leaves recall: after a duration (90s, 12h, 7d, 2w), on a date (YYYY-MM-DD), or never.',
      helpValue: 'WHEN',
    }),
    replace: Flags.string({ summary: 'Retire this memory, keeping its scope, tags, cues and pin.', helpValue: 'ID' }),
    'allow-secret': Flags.boolean({ summary: 'Store it although it looks like a secret.' }),
    ...workspaceFlags,
  };

  async run(): Promise<Remembered> {
    const { args, flags } = await this.parse(Remember);
    const workspace = workspaceFrom(flags);
    const text = await textOrStdin(args.text);
    const memory = remember(workspace, {
      text,
      scope: flags.scope,
      agentId: flags['agent-id'],
      sessionId: flags['session-id'],
      tags: flags.tag,
      cues: flags.cues,
      pinned: flags.pin,
      expires: flags.expires,
      replaces: flags.replace,
      allowSecret: flags['allow-secret'],
    });

    const facts = [
      memory.scope,
      plural(memory.tokens, 'token'),
      memory.pinned && 'pinned',
      memory.disabled && 'disabled',
      memory.expiresAt && `expires ${formatTime(memory.expiresAt)}`,
    ];
    const verb = memory.revived ? 'Revived' : memory.duplicate ? 'Already stored as' : 'Remembered';
    this.print(`${verb} ${shortId(memory.id)} (${facts.filter(Boolean).join(', ')}): ${preview(memory.text)}`);
    if (memory.duplicate && memory.text !== text.trim())
      this.print(`Yours differs in letter case or spacing. If that matters, add --replace ${shortId(memory.id)}.`);
    if (memory.replaced) this.print(`It replaces ${shortId(memory.replaced)}.`);
    for (const { id, text } of memory.similar ?? []) this.print(`Similar to ${shortId(id)}: ${preview(text)}`);
    if (memory.similar) this.print('If one of those is outdated, run this again with --replace and its id.');
    if (workspace.isOff()) this.notify(OFF_IN_A_SHELL);
    return memory;
  }
}
