// What Codex and Gemini CLI send at start. `sent` names a file once for each copy in the request.
import { marked, numberedLines } from './lay-out.js';

const json = JSON.stringify;
const importing = (name, text) => ({ [name]: `[[${name}]] ${text}` });
const OUTSIDE_GIT = { files: marked('../AGENTS.md', '../GEMINI.md', '../x/AGENTS.md', '../x/GEMINI.md'), cwd: '../x' };

const TEAM_FILES = marked('TEAM.md', 'a/TEAM.md', 'a/b/AGENTS.md');
const TEAM = 'project_doc_fallback_filenames = ["TEAM.md"]\n';
const trust = (folder, level) => `[projects.${json(folder)}]\ntrust_level = "${level}"\n`;

export const CODEX_LAYOUTS = [
  {
    title: 'the global file, then one file a folder from the git root down',
    files: {
      ...marked('~/.codex/AGENTS.md', '../AGENTS.md', 'CLAUDE.md', 'MEMORY.md', 'a/AGENTS.override.md', 'a/AGENTS.md'),
      ...marked('a/b/AGENTS.md', 'a/b/c/AGENTS.md', 'imported.md'),
      'AGENTS.md': '---\nkept: true\n---\n<!-- kept -->\n[[AGENTS.md]] @imported.md',
      'a/b/AGENTS.override.md': '',
    },
    cwd: 'a/b',
    sent: ['~/.codex/AGENTS.md', 'AGENTS.md', 'a/AGENTS.override.md'],
  },
  {
    title: 'the override and the fallback names of CODEX_HOME',
    files: {
      ...marked('~/codex/AGENTS.override.md', '~/codex/AGENTS.md', 'TEAM.md', 'a/AGENTS.md', 'a/TEAM.md'),
      '~/codex/config.toml': 'project_doc_fallback_filenames = ["TEAM.md"]',
    },
    env: (box) => ({ CODEX_HOME: `${box.home}/codex` }),
    cwd: 'a',
    sent: ['~/codex/AGENTS.override.md', 'TEAM.md', 'a/AGENTS.md'],
  },
  { title: 'only the working folder outside git', ...OUTSIDE_GIT, sent: ['../x/AGENTS.md'] },
  {
    title: '32,768 bytes of project files, and the global file besides',
    files: {
      ...importing('~/.codex/AGENTS.md', numberedLines(4000, 'Global')),
      ...importing('AGENTS.md', numberedLines(2000, 'Root')),
      ...importing('a/AGENTS.md', numberedLines(2000, 'Deep')),
      ...marked('a/b/AGENTS.md'),
    },
    cwd: 'a/b',
    sent: ['~/.codex/AGENTS.md', 'AGENTS.md', 'a/AGENTS.md'],
  },
  {
    title: 'as many bytes as project_doc_max_bytes allows',
    files: { ...importing('AGENTS.md', numberedLines(20)), '~/.codex/config.toml': 'project_doc_max_bytes = 45' },
    sent: ['AGENTS.md'],
  },
  {
    title: "the names in a trusted project's config, but not its root markers",
    files: (box) => ({
      ...TEAM_FILES,
      'a/.codex/config.toml': `${TEAM}project_root_markers = []`,
      '~/.codex/config.toml': trust(box.project, 'trusted'),
    }),
    cwd: 'a/b',
    sent: ['TEAM.md', 'a/TEAM.md', 'a/b/AGENTS.md'],
  },
  {
    title: 'nothing from the config of a project that is trusted only further down',
    files: (box) => ({
      ...TEAM_FILES,
      '.codex/config.toml': TEAM,
      '~/.codex/config.toml': trust(`${box.project}/a/b`, 'trusted'),
    }),
    cwd: 'a/b',
    sent: ['a/b/AGENTS.md'],
  },
  {
    title: 'only the global file in a project that is marked untrusted',
    files: (box) => ({
      ...marked('~/.codex/AGENTS.md', 'AGENTS.md'),
      '~/.codex/config.toml': trust(box.project, 'untrusted'),
    }),
    sent: ['~/.codex/AGENTS.md'],
  },
  {
    title: "from the folder that the user's project_root_markers find",
    files: { ...TEAM_FILES, 'a/.root': '', '~/.codex/config.toml': `${TEAM}project_root_markers = [".root"]` },
    cwd: 'a/b',
    sent: ['a/TEAM.md', 'a/b/AGENTS.md'],
  },
];

export const GEMINI_LAYOUTS = [
  {
    title: 'the global file and private memory, then GEMINI.md from the git root down',
    files: {
      ...marked('~/.gemini/GEMINI.md', '~/.gemini/tmp/app/memory/MEMORY.md', '../GEMINI.md', 'app/GEMINI.md'),
      ...marked('app/below/GEMINI.md', 'AGENTS.md', 'CLAUDE.md', 'MEMORY.md', '.gemini/GEMINI.md'),
      'GEMINI.md': '---\nkept: true\n---\n<!-- kept -->\n[[GEMINI.md]]',
    },
    cwd: 'app',
    sent: ['~/.gemini/GEMINI.md', '~/.gemini/tmp/app/memory/MEMORY.md', 'GEMINI.md', 'app/GEMINI.md'],
  },
  {
    title: 'the names that context.fileName adds',
    files: {
      ...marked('AGENTS.md', 'GEMINI.md'),
      '.gemini/settings.json': json({ context: { fileName: 'AGENTS.md' } }),
    },
    sent: ['AGENTS.md', 'GEMINI.md'],
  },
  {
    title: 'five hops of imports, a repeat twice, and none in code or outside the project',
    files: {
      ...importing('GEMINI.md', '@1.md @twice.md @./twice.md `see @span.md`\n```\n@fence.md\n```\n@../out.md'),
      ...Object.assign({}, ...[1, 2, 3, 4, 5, 6].map((hop) => importing(`h${hop}.md`, `@h${hop + 1}.md`))),
      ...marked('1.md', 'twice.md', 'span.md', 'fence.md', '../out.md'),
      ...importing('app/GEMINI.md', '@../h1.md'),
    },
    cwd: 'app',
    sent: ['GEMINI.md', 'twice.md', 'twice.md', 'app/GEMINI.md', 'h1.md', 'h2.md', 'h3.md', 'h4.md', 'h5.md'],
  },
  { title: 'only the working folder outside git', ...OUTSIDE_GIT, sent: ['../x/GEMINI.md'] },
  {
    title: 'the global file from GEMINI_CLI_HOME',
    files: {
      ...marked('~/.gemini/GEMINI.md', '~/moved/.gemini/GEMINI.md'),
      '~/moved/.gemini/settings.json': json({
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false },
      }),
    },
    env: (box) => ({ GEMINI_CLI_HOME: `${box.home}/moved` }),
    sent: ['~/moved/.gemini/GEMINI.md'],
  },
];

const scoped = (name, fields) => ({ [name]: `---\n${fields}\n---\n[[${name}]]` });

export const COPILOT_LAYOUTS = [
  {
    title: 'its own files, the agent files with their imports, then the rules for every file',
    files: {
      ...marked('~/.copilot/copilot-instructions.md', '~/.copilot/instructions/u.instructions.md', 'a/AGENTS.md'),
      ...marked('.github/copilot-instructions.md', 'a/.github/copilot-instructions.md', 'a/b/AGENTS.md', 'CLAUDE.md'),
      ...marked('~/.claude/CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md', '.claude/rules/r.md', '../far.md'),
      ...marked('two.md', 'code.md', 'not.md'),
      ...importing('AGENTS.md', '@one.md `@code.md` @../far.md'),
      ...importing('one.md', '@two.md'),
      ...importing('GEMINI.md', '@not.md'),
      'a/CLAUDE.md': '[[CLAUDE.md]]',
      ...scoped('.github/instructions/all.instructions.md', 'applyTo: "**/*"'),
      ...scoped('.github/instructions/sql.instructions.md', 'applyTo: "**/*.sql"'),
      ...scoped('.claude/rules/sql.md', 'paths: db/**'),
    },
    cwd: 'a',
    sent: [
      ...['~/.copilot/copilot-instructions.md', '.github/copilot-instructions.md', 'a/.github/copilot-instructions.md'],
      ...['AGENTS.md', 'one.md', 'two.md', 'CLAUDE.md', 'GEMINI.md', 'a/AGENTS.md'],
      ...[
        '~/.copilot/instructions/u.instructions.md',
        '.github/instructions/all.instructions.md',
        '.claude/rules/r.md',
      ],
    ],
  },
  {
    title: 'the file in COPILOT_HOME, and only the working folder outside git',
    files: { ...OUTSIDE_GIT.files, ...marked('~/cop/copilot-instructions.md', '~/.copilot/copilot-instructions.md') },
    cwd: OUTSIDE_GIT.cwd,
    env: (box) => ({ COPILOT_HOME: `${box.home}/cop` }),
    sent: ['~/cop/copilot-instructions.md', '../x/AGENTS.md', '../x/GEMINI.md'],
  },
];

export const OPENCODE_LAYOUTS = [
  {
    title: 'its global file, each AGENTS.md up to the git root, and the files that its settings name',
    files: {
      ...marked('~/.config/opencode/AGENTS.md', '~/.claude/CLAUDE.md', '../AGENTS.md', 'CLAUDE.md', 'a/AGENTS.md'),
      ...marked('a/b/AGENTS.md', 'docs/r.md', '~/mine.md', 'not.md', '.claude/rules/r.md'),
      ...importing('AGENTS.md', '@not.md'),
      'opencode.jsonc': '// Ours\n{"instructions": ["docs/*.md", "~/mine.md", "AGENTS.md",],}',
    },
    cwd: 'a',
    sent: ['~/.config/opencode/AGENTS.md', 'a/AGENTS.md', 'AGENTS.md', 'docs/r.md', '~/mine.md'],
  },
  {
    title: "Claude Code's files where it has none, and those above the folder outside git",
    files: marked('~/.claude/CLAUDE.md', '../CLAUDE.md', '../x/CLAUDE.md', '../x/CLAUDE.local.md'),
    cwd: '../x',
    sent: ['~/.claude/CLAUDE.md', '../x/CLAUDE.md', '../CLAUDE.md'],
  },
  {
    title: 'the folder and the settings that the environment names, and its global config.json',
    files: {
      ...marked('~/.config/opencode/AGENTS.md', '~/custom/AGENTS.md', 'AGENTS.md', 'a.md', 'b.md', 'c.md', 'd.md'),
      '~/.config/opencode/config.json': '{"instructions": ["a.md"]}',
      '~/named.json': '{"instructions": ["b.md"]}',
      '~/.opencode/opencode.json': '{"instructions": ["c.md"]}',
      '~/custom/opencode.json': '{"instructions": ["d.md"]}',
    },
    env: ({ home }) => ({ OPENCODE_CONFIG_DIR: `${home}/custom`, OPENCODE_CONFIG: `${home}/named.json` }),
    sent: ['~/custom/AGENTS.md', 'AGENTS.md', 'a.md', 'b.md', 'c.md', 'd.md'],
  },
  {
    title: 'no usual global file beside a custom folder, and only the last global list',
    files: {
      ...marked('~/.config/opencode/AGENTS.md', '~/.claude/CLAUDE.md', '~/custom/other.md', 'a.md', 'b.md'),
      '~/.config/opencode/config.json': '{"instructions": ["a.md"]}',
      '~/.config/opencode/opencode.json': '{"instructions": ["b.md"]}',
    },
    env: ({ home }) => ({ OPENCODE_CONFIG_DIR: `${home}/custom` }),
    sent: ['~/.claude/CLAUDE.md', 'b.md'],
  },
  {
    title: "nothing of the project's where that is switched off",
    files: {
      ...marked('~/.config/opencode/AGENTS.md', '~/.config/opencode/a.md', 'AGENTS.md', 'a.md', '~/b.md'),
      '~/.config/opencode/opencode.json': '{"instructions": ["a.md"]}',
      'opencode.json': '{"instructions": ["~/b.md"]}',
    },
    env: { OPENCODE_DISABLE_PROJECT_CONFIG: '1' },
    sent: ['~/.config/opencode/AGENTS.md', '~/.config/opencode/a.md'],
  },
];
