import path from 'node:path';
import type { Instructions, LoadedFile, Loading, Site } from '../client.js';
import { globField, lineField } from '../front-matter.js';
import {
  AGENT_CHOOSES,
  AT_START,
  IN_ITS_FOLDER,
  nestedFiles,
  ON_MENTION,
  onceEach,
  onMatch,
  ruleFiles,
  type Trigger,
  wholeFiles,
} from '../rules.js';

const ENTRY_FILES = ['AGENTS.md', 'CLAUDE.md', '.cursorrules'];
const RULES = '.cursor/rules';

function rulesIn(site: Site, folder: string, always: Trigger): LoadedFile[] {
  return ruleFiles(site, path.join(folder, RULES), /\.mdc$/, (frontMatter) => {
    if (/^true$/i.test(lineField(frontMatter, 'alwaysApply'))) return always;
    const globs = globField(frontMatter, 'globs');
    if (globs.length > 0) return onMatch(globs);
    return lineField(frontMatter, 'description') ? AGENT_CHOOSES : ON_MENTION;
  });
}

function load(site: Site): Loading {
  const files = onceEach([
    ...wholeFiles(site, site.cwd, ENTRY_FILES),
    ...rulesIn(site, site.cwd, AT_START),
    ...nestedFiles(site, ['AGENTS.md']),
    ...site.subfolders.flatMap((folder) => rulesIn(site, folder, IN_ITS_FOLDER)),
  ]);
  const misnamed = site.disk.filesBelow(path.join(site.cwd, RULES), /\.md$/i);
  return { files, skipped: misnamed.map((file) => ({ path: file, reason: 'a rule must be named .mdc' })) };
}

export const instructions: Instructions = {
  evidence: 'documented',
  entryFiles: ENTRY_FILES,
  ruleFolders: [RULES],
  load,
};
