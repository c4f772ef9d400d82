import path from 'node:path';
import { isInside } from '../../disk/paths.js';
import type { Instructions, LoadedFile, Loading, Site } from '../client.js';
import { globField } from '../front-matter.js';
import { AT_START, ON_MENTION, onceEach, onMatch, ruleFiles, wholeFiles } from '../rules.js';

const ENTRY_FILES = ['.clinerules', 'AGENTS.md', '.cursorrules', '.windsurfrules'];
const RULE_FOLDERS = ['.clinerules', '.cline/rules'];
const GLOBAL_FILE = '.agents/AGENTS.md';
/** These live beside the rules, but run only when called. */
const NOT_RULES = ['workflows', 'skills', 'hooks'];

function rulesIn(site: Site, folder: string): LoadedFile[] {
  const rules = ruleFiles(site, folder, /\.(md|txt)$/, (frontMatter) => {
    const globs = globField(frontMatter, 'paths');
    return globs.length > 0 ? onMatch(globs) : AT_START;
  });
  return rules.map((rule) =>
    NOT_RULES.some((name) => isInside(path.join(folder, name), rule.source.path)) ? { ...rule, ...ON_MENTION } : rule,
  );
}

function load(site: Site): Loading {
  const files = onceEach([
    ...rulesIn(site, path.join(site.home, 'Documents', 'Cline', 'Rules')),
    ...wholeFiles(site, site.home, [GLOBAL_FILE]),
    ...wholeFiles(site, site.cwd, ENTRY_FILES),
    ...RULE_FOLDERS.flatMap((name) => rulesIn(site, path.join(site.cwd, name))),
  ]);
  return { files, skipped: [] };
}

export const instructions: Instructions = {
  evidence: 'documented',
  homeFolders: ['Documents/Cline', '.cline'],
  entryFiles: ENTRY_FILES,
  ruleFolders: RULE_FOLDERS,
  globalFiles: ({ home }) => [path.join(home, GLOBAL_FILE)],
  load,
};
