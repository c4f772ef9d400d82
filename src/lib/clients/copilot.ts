import path from 'node:path';
import type { Client, Loading, Site } from './client.js';
import { globField } from './front-matter.js';
import { AT_START, ON_MENTION, onceEach, onMatch, ruleFiles, type Trigger, wholeFiles } from './rules.js';

const INSTRUCTIONS = /\.instructions\.md$/;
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
    ...wholeFiles(site, home, ['.claude/CLAUDE.md']),
    ...wholeFiles(site, home, ['.copilot/copilot-instructions.md'], { load: 'start', note: 'in the CLI only' }),
    ...wholeFiles(site, cwd, ROOT_FILES),
    ...ruleFiles(site, path.join(home, '.copilot', 'instructions'), INSTRUCTIONS, byGlobs('applyTo', ON_MENTION)),
    ...ruleFiles(site, path.join(cwd, '.github', 'instructions'), INSTRUCTIONS, byGlobs('applyTo', ON_MENTION)),
    ...ruleFiles(site, path.join(cwd, '.claude', 'rules'), /\.md$/, byGlobs('paths', AT_START)),
  ]);
  return { files, skipped: [] };
}

export const copilot: Client = { id: 'copilot', name: 'Copilot', evidence: 'documented', load };
