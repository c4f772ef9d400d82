// Gives a client skills, agents, servers and a hook, and weighs its requests with and without them.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { requestTokens, runClaude, runCodex, runCopilot, runGemini, runOpenCode } from './wire.mjs';

const SERVER = fileURLToPath(new URL('../../support/offering-server.mjs', import.meta.url));
const SUBJECTS = ['invoices', 'database migrations', 'release notes', 'flaky tests', 'API clients', 'translations'];
const HOOK_TEXT = 'Open tickets are listed in the tracker. '.repeat(30);

export const server = (name, tools = 8) => ({ command: process.execPath, args: [SERVER, name, String(tools)] });

export function described(name, at = 0) {
  const subject = SUBJECTS[at % SUBJECTS.length];
  const uses = `Use when the user asks to write, review or repair ${subject}, or mentions their format. `;
  return `---\nname: ${name}\ndescription: Works on ${subject}. ${uses.repeat(1 + (at % 4)).trim()}\n---\nSteps.\n`;
}

/** Names start at the project, or with `~/` at the home folder. An object is written as JSON. */
export function put({ home, project }, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = name.startsWith('~/') ? path.join(home, name.slice(2)) : path.join(project, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
  }
}

const reply = JSON.stringify({ hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: HOOK_TEXT } });
const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: `echo '${reply}'` }] }] };
const RULES = '# Rules\n\n- Store money as integer cents.\n- Run the tests before you commit.\n';

// Git's status and Gemini CLI's tree of the folder are the clients' own text, which must not change with the files.
const geminiSettings = (more) => ({ context: { includeDirectoryTree: false }, ...more });
const codexConfig = ({ project }, more = '') =>
  `[projects.${JSON.stringify(project)}]\ntrust_level = "trusted"\n${more}`;
const codexServer = (name) =>
  `[mcp_servers.${name}]\ncommand = "node"\nargs = ${JSON.stringify(server(name).args)}\nrequired = true\n`;

export const FURNISHINGS = {
  'claude-code': {
    run: runClaude,
    skillFolders: ['.claude/skills', '~/.claude/skills'],
    bare: () => ({}),
    others: () => ({
      'CLAUDE.md': RULES,
      '~/.claude/CLAUDE.md': RULES,
      '.claude/agents/qa.md': described('qa'),
      '.claude/commands/ship.md': described('ship'),
      '.mcp.json': { mcpServers: { crm: server('crm') } },
      '~/.claude.json': { mcpServers: { wiki: { ...server('wiki'), alwaysLoad: true } } },
      '~/.claude/settings.json': { hooks },
    }),
  },
  codex: {
    // In a scratch home, nobody has been there to trust the hook.
    run: (place, options) => runCodex(place, { ...options, args: ['--dangerously-bypass-hook-trust'] }),
    skillFolders: ['.agents/skills', '~/.codex/skills'],
    bare: (place) => ({ '~/.codex/config.toml': codexConfig(place) }),
    others: (place) => ({
      'AGENTS.md': RULES,
      '~/.codex/AGENTS.md': RULES,
      '~/.codex/hooks.json': { hooks },
      '~/.codex/agents/qa.toml': 'name = "qa"\ndescription = "Checks things."\ndeveloper_instructions = "Check."',
      '~/.codex/config.toml': codexConfig(place, codexServer('crm') + codexServer('wiki')),
    }),
  },
  gemini: {
    run: runGemini,
    skillFolders: ['.agents/skills', '~/.gemini/skills'],
    bare: ({ project }) => ({
      '~/.gemini/settings.json': geminiSettings(),
      '~/.gemini/trustedFolders.json': { [project]: 'TRUST_FOLDER' },
    }),
    others: () => ({
      'GEMINI.md': RULES,
      '~/.gemini/GEMINI.md': RULES,
      '~/.gemini/agents/qa.md': described('qa'),
      '~/.gemini/settings.json': geminiSettings({
        hooks,
        mcpServers: { crm: { ...server('crm'), trust: true }, wiki: { ...server('wiki'), trust: true } },
      }),
    }),
  },
  'copilot-cli': {
    run: runCopilot,
    skillFolders: ['.github/skills', '~/.copilot/skills'],
    bare: () => ({}),
    others: () => ({
      'AGENTS.md': RULES,
      '~/.copilot/copilot-instructions.md': `${RULES}- Be brief.\n`,
      '.github/instructions/sql.instructions.md': `---\napplyTo: "**/*.sql"\n---\n${RULES}`,
      '.github/agents/qa.agent.md': described('qa'),
      '.mcp.json': { mcpServers: { crm: server('crm') } },
      '~/.copilot/mcp-config.json': { mcpServers: { wiki: server('wiki') } },
    }),
  },
  opencode: {
    run: runOpenCode,
    skillFolders: ['.claude/skills', '~/.config/opencode/skills'],
    bare: () => ({}),
    others: () => ({
      'AGENTS.md': RULES,
      '~/.claude/CLAUDE.md': RULES,
      '.opencode/agents/qa.md': described('qa'),
      'opencode.json': { mcp: { crm: { type: 'local', command: ['node', ...server('crm').args] } } },
    }),
  },
};

/** Half in the project, and half at home. */
export function skills(id, count) {
  const entryOf = (_, at) => [
    `${FURNISHINGS[id].skillFolders[at % 2]}/team-skill-${at}/SKILL.md`,
    described(`team-skill-${at}`, at),
  ];
  return Object.fromEntries(Array.from({ length: count }, entryOf));
}

export async function weigh(id, place, options) {
  const { requests } = await FURNISHINGS[id].run(place, options);
  return requestTokens(requests.at(-1));
}

/** The tokens of a request in a project with nothing in it. */
export function weighBare(id, place) {
  put(place, { '.git/info/exclude': '*\n', ...FURNISHINGS[id].bare(place) });
  return weigh(id, place);
}
