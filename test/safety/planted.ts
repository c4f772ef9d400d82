// A repository with something at every path that Thrift knows, of which any part can be swapped for a link.
import fs from 'node:fs';
import path from 'node:path';
import { instructionNames } from '../../src/lib/clients/registry.js';
import { recordSession } from '../audit/sessions.js';
import { slimmedSandbox, TRIGGERED_HANDBOOK } from '../hooks/session.js';
import { createSandbox, writeFiles } from '../support/sandbox.js';

export const MARKER = 'zanzibarquokka';
/** Stands wherever the marker will, once a file is behind a link. */
const WORD = 'ordinaryword';
const LONG_AGO = new Date(2001, 0, 1);

const note = (name) => `# ${WORD} ${name}\n\n- Fix an invoice bug with ${WORD}, then run the tests for ${name}.\n`;
const defined = (name) => `---\nname: ${name}\ndescription: Uses ${WORD}.\n---\n${note(name)}`;
const servers = JSON.stringify({ mcpServers: { [WORD]: { command: WORD } }, env: { A: WORD } });
const each = (names, textOf) => Object.fromEntries(names.map((name) => [name, textOf(name)]));

const ENTRY_FILES = instructionNames('entryFiles').filter(
  (name) => name !== 'CLAUDE.md' && !instructionNames('ruleFolders').includes(name),
);
const RULE_FILES = instructionNames('ruleFolders').flatMap((folder) =>
  ['a.md', 'a.mdc', 'a.instructions.md'].map((name) => `${folder}/${name}`),
);
const NOTES = ['MEMORY.md', 'memory/notes.md', 'memory/qa/notes.md', 'docs/imported.md', '.thrift/notes.md'];
const NOTEBOOK = ['MEMORY.md', 'MEMORY.md.backup', 'archive.md'].map((name) => `.claude/agent-memory/qa/${name}`);
const CLIENT_FOLDERS = ['.claude', '.agents', '.codex', '.gemini', '.github', '.opencode', '.cursor'];
const SETTINGS = ['.claude/settings.json', '.claude/settings.local.json', '.gemini/settings.json', '.mcp.json'];

const FILES = {
  ...each([...ENTRY_FILES, ...RULE_FILES, ...NOTES, ...NOTEBOOK, 'pkg/CLAUDE.md', 'pkg/AGENTS.md'], note),
  ...each(
    CLIENT_FOLDERS.flatMap((own) => [`${own}/skills/idle/SKILL.md`, `${own}/agents/qa.md`, `${own}/commands/go.md`]),
    (name) => defined(name.includes('SKILL') ? 'idle' : 'qa'),
  ),
  ...each([...SETTINGS, '.cursor/mcp.json', '.github/mcp.json', 'opencode.json'], () => servers),
  ...each(['.gitignore', '.thrift/check.yaml', '.codex/config.toml'], () => `# ${WORD}\n`),
  '.thrift/cases.yaml': `- prompt: fix an invoice\n  expect: ${WORD}\n`,
  '.claude/CLAUDE.md': `${note('imports')}\n@../docs/imported.md\n`,
  'db/a.sql': '',
  '.git/info/exclude': '*.log\n',
};

export function filesBelow(folder) {
  const names = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return names.map((name) => path.join(folder, name)).filter((file) => fs.lstatSync(file).isFile());
}

async function furnish() {
  const box = await slimmedSandbox([], { text: TRIGGERED_HANDBOOK.replaceAll('\n- ', `\n- ${WORD} `) });
  await box.json(['slim', 'CLAUDE.md', '--native', 'claude-code', '--apply']);
  await box.json(['remember', `Invoices are numbered by ${WORD}.`]);
  await box.json(['export', '.thrift']);
  writeFiles(box.project, FILES);
  return box.project;
}

let furnished: Promise<string> | undefined;

/**
 * @param linkFor is given each file's name, and returns the file or folder that is to be a link, if any.
 * @param hideout where the links lead, from the project.
 */
export async function plantedSandbox(linkFor, hideout) {
  furnished ??= furnish();
  const box = createSandbox();
  fs.cpSync(await furnished, box.project, { recursive: true });
  const names = filesBelow(box.project).map((file) => path.relative(box.project, file).split(path.sep).join('/'));
  const behind = path.resolve(box.project, hideout);
  for (const name of new Set<string>(
    names.filter((one) => !one.startsWith('.git/')).flatMap((one) => linkFor(one) ?? []),
  )) {
    fs.mkdirSync(path.dirname(path.join(behind, name)), { recursive: true });
    fs.renameSync(path.join(box.project, name), path.join(behind, name));
    fs.symlinkSync(path.join(behind, name), path.join(box.project, name));
  }
  const hidden = filesBelow(behind);
  for (const file of hidden) fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replaceAll(WORD, MARKER));
  for (let at = 0; at < 10; at++) recordSession(box, { skills: ['idle'] });
  box.git(['add', '--all', '--force']);
  box.git(['commit', '--quiet', '-m', 'Plant']);

  const folders = [...new Set(hidden.map((file) => path.dirname(file)))];
  const watched = [...hidden, ...folders];
  const reset = () => {
    for (const file of watched) fs.utimesSync(file, LONG_AGO, LONG_AGO);
  };
  /** What was read, listed or changed since the last call. Where access times are not kept, only changes show. */
  const touched = () => {
    const found = watched.filter((file) => {
      const stats = fs.statSync(file, { throwIfNoEntry: false });
      return stats?.atimeMs !== LONG_AGO.getTime() || stats.mtimeMs !== LONG_AGO.getTime();
    });
    if (found.every(fs.existsSync)) reset();
    return found.map((file) => path.relative(behind, file));
  };
  reset();
  return { ...box, touched };
}
