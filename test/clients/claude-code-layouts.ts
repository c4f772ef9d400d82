// What Claude Code sends at start. The quick suite checks our rules against `sent`; the real-client suite checks
// `sent`, and the text of each file, against the client.
import { slugOf } from '../../src/lib/clients/claude-code/paths.js';
import { marked, numberedLines } from './lay-out.js';

const json = JSON.stringify;
const rule = (frontMatter) => `---\n${frontMatter}\n---\nA rule.`;
const memoryOf = (folder) => `~/.claude/projects/${slugOf(folder)}/memory`;
const withMemory = (files) => (box) => ({ [`${memoryOf(box.project)}/MEMORY.md`]: 'Noted.', ...files });
const inMode = (instructionFiles) =>
  json({ pluginConfigs: { 'cc-plugin-agents-md@builtin': { options: { instructionFiles } } } });
const approving = (folder) => json({ projects: { [folder]: { hasClaudeMdExternalIncludesApproved: true } } });
const addWorktree = (folder) => (box) => {
  box.git(['commit', '--allow-empty', '--quiet', '-m', 'start']);
  box.git(['worktree', 'add', '--quiet', folder]);
};

/** Stands for the auto-memory file, whose path depends on the sandbox. */
export const MEMORY = 'auto-memory';
export const shortName = (name) => (/^~\/.claude\/projects\/.*MEMORY.md$/.test(name) ? MEMORY : name);

const CHAIN = [
  ...['~/.claude/CLAUDE.md', '~/.claude/rules/deep/mine.md', '../CLAUDE.md'],
  ...['CLAUDE.md', '.claude/CLAUDE.md', '.claude/rules/deep/one.md', 'CLAUDE.local.md', 'app/CLAUDE.md'],
];
const NEVER = [
  ...['MEMORY.md', 'GEMINI.md', '.cursorrules', '.github/copilot-instructions.md', '.claude/CLAUDE.local.md'],
  ...['AGENTS.local.md', 'AGENTS.override.md', '~/.claude/AGENTS.md', '.claude/agent-memory/qa/MEMORY.md'],
  ...['.claude/rules/a.mdc', '.claude/rules/b.txt', '.claude/rules/c.MD', 'app/CLAUDE.md'],
];
const IMPORTED = ['a.md', 'b.md', 'c.md', 'd.md', 'e.md', 'f g.md', 'h.json', 'LICENSE', 'i.md', 'j.md', 'k.md'];
const NOT_IMPORTED = ['n1.md', 'n2.md', 'n3.md', 'n4.md', 'n5.md', 'n6.md', 'n7.md', 'n8.png', 'n9.mdc', 'dir/x.md'];
const DEEP = `${'long-name-'.repeat(12)}/${'long-name-'.repeat(10)}`;

export const CLAUDE_CODE_LAYOUTS = [
  {
    title: "the user's files, then each folder from the outermost",
    files: marked(...CHAIN, 'app/below/CLAUDE.md', 'AGENTS.md'),
    cwd: 'app',
    sent: CHAIN,
  },
  { title: "no other client's file and no misnamed one", files: marked(...NEVER), sent: [] },
  {
    title: 'the user file from CLAUDE_CONFIG_DIR',
    files: marked('~/.claude/CLAUDE.md', '~/elsewhere/CLAUDE.md'),
    env: (box) => ({ CLAUDE_CONFIG_DIR: `${box.home}/elsewhere` }),
    sent: ['~/elsewhere/CLAUDE.md'],
  },
  {
    title: 'rules whose paths mean everything, and the imports of a scoped one',
    files: {
      'CLAUDE.md': rule('paths: src/**'),
      '.claude/rules/all.md': rule('paths: "**"'),
      '.claude/rules/broken.md': rule('paths:\n  - a\n b: ['),
      '.claude/rules/cursor.md': rule('globs: src/**'),
      '.claude/rules/empty.md': rule('paths: []'),
      '.claude/rules/lazy.md': rule('paths: "**/*"'),
      '.claude/rules/tabs.md': rule('paths:\n\t- src/**'),
      '.claude/rules/unquoted.md': rule('paths: **/*.ts'),
      '.claude/rules/windows.md': `\ufeff${rule('paths:\n  - src/**').replaceAll('\n', '\r\n')}`,
      '.claude/rules/with-import.md': `${rule('paths: [src/**]')} @../../shared.md`,
      ...marked('shared.md'),
    },
    sent: ['CLAUDE.md', ...['all', 'broken', 'cursor', 'empty'].map((name) => `.claude/rules/${name}.md`), 'shared.md'],
  },
  {
    title: 'AGENTS.md when the chain has only empty files, rules and the user file',
    files: {
      ...marked('~/.claude/CLAUDE.md', '.claude/rules/a.md', 'AGENTS.md', '.claude/AGENTS.md', 'app/AGENTS.md'),
      'CLAUDE.md': ' \n',
      'CLAUDE.local.md': '<!-- nothing yet -->\n',
    },
    cwd: 'app',
    sent: ['~/.claude/CLAUDE.md', '.claude/rules/a.md', 'AGENTS.md', '.claude/AGENTS.md', 'app/AGENTS.md'],
  },
  {
    title: 'no AGENTS.md below a CLAUDE.local.md',
    files: marked('../CLAUDE.local.md', 'AGENTS.md'),
    sent: ['../CLAUDE.local.md'],
  },
  {
    title: "the home folder's .claude/AGENTS.md only when home is an ancestor",
    files: marked('~/.claude/CLAUDE.md', '~/.claude/AGENTS.md', '~/code/AGENTS.md'),
    cwd: '~/code',
    sent: ['~/.claude/CLAUDE.md', '~/.claude/AGENTS.md', '~/code/AGENTS.md'],
  },
  {
    title: 'the text without front matter and block comments',
    files: {
      'CLAUDE.md': [
        '\ufeff---\ntitle: x\n---\n\n# Rules\n\n<!-- gone -->\n\nStays <!-- inline --> here.\n<!-- two\nlines --> rest',
        '- item\n  <!-- in a list -->\n\n```\n<!-- in a fence -->\n```\n<!-- a --> <!-- b -->\nThe end.\n',
      ].join('\n\n'),
    },
    sent: ['CLAUDE.md'],
  },
  {
    title: 'imports in prose, and none in code, comments or addresses',
    files: (box) => ({
      'CLAUDE.md': [
        'See @a.md, then @./b.md.\n\n- @c.md#part\n\n> **@d.md** and _@e.md_\n\n@f\\ g.md @h.json @LICENSE',
        `@${box.project.replaceAll(' ', '\\ ')}/i.md [@j.md](x) \`code\`@k.md`,
        '`@n1.md` and `see @n2.md`\n\n```\n@n3.md\n```\n\n    @n4.md\n\n<!-- @n5.md -->',
        '(@n6.md) me@n7.md @n8.png @n9.mdc @dir @missing.md',
      ].join('\n\n'),
      ...marked(...IMPORTED, ...NOT_IMPORTED),
    }),
    sent: ['CLAUDE.md', ...IMPORTED],
  },
  {
    title: 'an import inside a code span only in a tight list',
    files: { 'CLAUDE.md': '- Run `cat @a.md now`.\n- Not `@b.md`.', ...marked('a.md', 'b.md') },
    sent: ['CLAUDE.md', 'a.md'],
  },
  {
    title: 'four hops of imports, each relative to its importer, and a cycle once',
    files: {
      'CLAUDE.md': '@docs/1.md @docs/1.md',
      'docs/1.md': '@2.md @../CLAUDE.md',
      'docs/2.md': '@3.md',
      'docs/3.md': '@4.md',
      'docs/4.md': '@5.md',
      'docs/5.md': 'Too deep.',
    },
    sent: ['CLAUDE.md', 'docs/1.md', 'docs/2.md', 'docs/3.md', 'docs/4.md'],
  },
  {
    title: "outside imports only for the user's own files",
    files: {
      '~/.claude/CLAUDE.md': '@~/mine.md',
      'CLAUDE.md': '@root.md @app/inside.md',
      'app/CLAUDE.md': '@~/theirs.md @link.md',
      ...marked('~/mine.md', '~/theirs.md', 'root.md', 'app/inside.md', '~/target.md'),
    },
    links: { 'app/link.md': '~/target.md' },
    cwd: 'app',
    sent: ['~/.claude/CLAUDE.md', '~/mine.md', 'CLAUDE.md', 'app/inside.md', 'app/CLAUDE.md'],
  },
  {
    title: 'outside imports once approved',
    files: (box) => ({ 'CLAUDE.md': '@root.md', ...marked('root.md'), '~/.claude.json': approving(box.project) }),
    cwd: 'app',
    sent: ['CLAUDE.md', 'root.md'],
  },
  {
    title: 'a linked file once, equal text twice, and no rule that links outside',
    files: { 'AGENTS.md': 'Same.', '.claude/CLAUDE.md': 'Same. @../AGENTS.md', ...marked('~/b.md', 'c.md') },
    links: {
      'CLAUDE.md': 'AGENTS.md',
      '.claude/rules/outside.md': '~/b.md',
      '.claude/rules/inside.md': 'c.md',
      '.claude/rules/loop': '.claude/rules',
    },
    sent: ['CLAUDE.md', '.claude/CLAUDE.md', 'c.md'],
  },
  {
    title: 'nothing of a file over 4 MiB',
    files: { 'CLAUDE.md': 'word '.repeat(840_000), ...marked('CLAUDE.local.md') },
    sent: ['CLAUDE.local.md'],
  },
  {
    title: "200 lines of the git root's auto-memory, without its imports",
    files: (box) => ({
      [`${memoryOf(box.project)}/MEMORY.md`]: `<!-- gone -->\n@more.md\n\n${numberedLines(230)}`,
      [`${memoryOf(box.project)}/more.md`]: 'More.',
    }),
    cwd: 'app',
    sent: [MEMORY],
  },
  {
    title: "25,000 characters of the main tree's auto-memory in a worktree",
    prepare: addWorktree('../second'),
    files: (box) => ({ [`${memoryOf(box.project)}/MEMORY.md`]: numberedLines(100, 'long '.repeat(70).trim()) }),
    cwd: '../second',
    sent: [MEMORY],
  },
  {
    title: "a worktree's own files, not those of the tree around it",
    prepare: addWorktree('.claude/worktrees/fix'),
    files: marked('CLAUDE.md', '.claude/rules/a.md', 'CLAUDE.local.md', '.claude/worktrees/fix/CLAUDE.md'),
    cwd: '.claude/worktrees/fix',
    sent: ['CLAUDE.local.md', '.claude/worktrees/fix/CLAUDE.md'],
  },
  {
    title: 'the auto-memory of a very long path',
    files: (box) => ({ [`${memoryOf(`${box.root}/${DEEP}`)}/MEMORY.md`]: 'Noted.' }),
    cwd: `../${DEEP}`,
    sent: [MEMORY],
  },
  {
    title: 'AGENTS.md and auto-memory when the merged excludes cover the rest',
    files: withMemory({
      ...marked('~/.claude/CLAUDE.md', 'CLAUDE.md', '.claude/rules/a.md', 'docs/b.md'),
      'AGENTS.md': '@docs/b.md',
      '~/.claude/settings.json': json({ claudeMdExcludes: ['**/CLAUDE.md', '**/MEMORY.md'] }),
      '.claude/settings.json': json({ claudeMdExcludes: ['**/rules/**', 'AGENTS.md'] }),
      '.claude/settings.local.json': json({ claudeMdExcludes: ['**/docs/*.md'] }),
    }),
    sent: ['AGENTS.md', MEMORY],
  },
  {
    title: "what only the root's shared settings exclude, from a subfolder",
    files: {
      ...marked('CLAUDE.md', 'CLAUDE.local.md'),
      '.claude/settings.json': json({ claudeMdExcludes: ['**/CLAUDE.md'] }),
      '.claude/settings.local.json': json({ claudeMdExcludes: ['**/CLAUDE.local.md'] }),
    },
    cwd: 'app',
    sent: ['CLAUDE.md'],
  },
  {
    title: 'no auto-memory when a setting turns it off',
    files: withMemory({ '.claude/settings.json': json({ autoMemoryEnabled: false }) }),
    sent: [],
  },
  {
    title: 'no auto-memory when a variable turns it off',
    files: withMemory(marked('CLAUDE.md')),
    env: { CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1' },
    sent: ['CLAUDE.md'],
  },
  {
    title: 'auto-memory from the folder that the settings name',
    files: withMemory({ '~/.claude/settings.json': json({ autoMemoryDirectory: '~/m' }), ...marked('~/m/MEMORY.md') }),
    sent: ['~/m/MEMORY.md'],
  },
  {
    title: 'nothing under CLAUDE_CODE_DISABLE_CLAUDE_MDS',
    files: withMemory(marked('~/.claude/CLAUDE.md', 'CLAUDE.md', '.claude/rules/a.md')),
    env: { CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1' },
    sent: [],
  },
  {
    title: 'both kinds when the user asks for both, but no copy',
    files: {
      ...marked('CLAUDE.md', 'AGENTS.md'),
      '.claude/AGENTS.md': '[[CLAUDE.md]]',
      '~/.claude/settings.json': inMode('claude-md-and-agents-md'),
    },
    sent: ['CLAUDE.md', 'AGENTS.md'],
  },
  {
    title: 'no fallback in claude-md mode, whatever the project says',
    files: {
      ...marked('AGENTS.md'),
      '~/.claude/settings.json': inMode('claude-md'),
      '.claude/settings.json': inMode('claude-md-and-agents-md'),
    },
    sent: [],
  },
  {
    title: 'only auto-memory in managed-only mode',
    files: withMemory({
      ...marked('~/.claude/CLAUDE.md', 'CLAUDE.md', '.claude/rules/a.md'),
      '~/.claude/settings.json': inMode('managed-only'),
    }),
    sent: [MEMORY],
  },
];
