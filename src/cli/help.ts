import { Help } from '@oclif/core';

/** Every command and topic at the top level, by the job it does. */
const GROUPS: Readonly<Record<string, readonly string[]>> = {
  EVERYDAY: ['tune', 'usage', 'audit', 'slim', 'init', 'check', 'handoff', 'panel'],
  'MORE WAYS TO SAVE': ['unload', 'proxy'],
  MEMORIES: ['remember', 'recall', 'search', 'review', 'forget', 'compact', 'notebook'],
  SHARING: ['import', 'export', 'sync'],
  SETUP: ['doctor', 'off', 'on', 'mcp', 'autocomplete', 'help'],
  'HOOKS, WHICH YOUR CLIENT RUNS': [
    'session-context',
    'prompt-context',
    'tool-context',
    'context-watch',
    'pre-compact',
  ],
};

export default class GroupedHelp extends Help {
  protected override async showRootHelp(): Promise<void> {
    const summaries = new Map([
      ...this.sortedTopics.map(({ name, description }) => [name, description] as const),
      ...this.sortedCommands.map((command) => [command.id, this.summary(command)] as const),
    ]);
    const names = [...summaries.keys()].filter((name) => name !== '' && !name.includes(':'));
    const grouped = Object.values(GROUPS).flat();
    const groups = { ...GROUPS, OTHER: names.filter((name) => !grouped.includes(name)) };
    const nameColumns = Math.max(...names.map((name) => name.length));

    this.log(`${this.formatRoot()}\n`);
    for (const [title, members] of Object.entries(groups)) {
      const rows = members
        .filter((name) => summaries.has(name))
        .map((name): [string, string | undefined] => [name.padEnd(nameColumns), summaries.get(name)]);
      if (rows.length > 0)
        this.log(`${this.section(title, this.renderList(rows, { indentation: 2, spacer: '\n' }))}\n`);
    }
    this.log(`Run "${this.config.bin} COMMAND --help" for its flags and examples.`);
  }
}
