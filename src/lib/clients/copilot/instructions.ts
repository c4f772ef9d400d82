import path from 'node:path';
import type { Instructions, Loading, Site } from '../client.js';
import { globField } from '../front-matter.js';
import { AT_START, ON_MENTION, onceEach, onMatch, ruleFiles, type Trigger, wholeFiles } from '../rules.js';

const INSTRUCTIONS = /\.instructions\.md$/;
const SHARED_GLOBAL_FILE = '.claude/CLAUDE.md';
const ROOT_FILES = [
  '.github/copilot-instructions.md',
  'AGENTS.md',
  'CLAUDE.md',
  '.claude/CLAUDE.md',
  'CLAUDE.local.md',
];

function byGlobs(key: string, withoutGlobs: Trigger): (frontMatter: string) => Trigger {
  return (frontMatter) => {
    const globs = globField(frontMatter, key);
    if (globs.length === 0) return withoutGlobs;
    return globs.includes('**') ? AT_START : onMatch(globs);
  };
}

function load(site: Site): Loading {
  const { cwd, home } = site;
  const files = onceEach([
    ...wholeFiles(site, home, [SHARED_GLOBAL_FILE]),
    ...wholeFiles(site, cwd, ROOT_FILES),
    ...ruleFiles(site, path.join(home, '.copilot', 'instructions'), INSTRUCTIONS, byGlobs('applyTo', ON_MENTION)),
    ...ruleFiles(site, path.join(cwd, '.github', 'instructions'), INSTRUCTIONS, byGlobs('applyTo', ON_MENTION)),
    ...ruleFiles(site, path.join(cwd, '.claude', 'rules'), /\.md$/, byGlobs('paths', AT_START)),
  ]);
  return { files, skipped: [] };
}

export const instructions: Instructions = {
  evidence: 'documented',
  homeFolders: ['.vscode', '.vscode-server', '.config/github-copilot'],
  entryFiles: ROOT_FILES,
  ruleFolders: ['.github/instructions', '.claude/rules'],
  globalFiles: ({ home }) => [path.join(home, SHARED_GLOBAL_FILE)],
  load,
};
