import path from 'node:path';
import { formatCount } from '../../text/display.js';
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
import { foldersFromRoot } from '../site.js';

const ENTRY_FILES = ['AGENTS.md', '.windsurfrules'];
const RULE_FOLDERS = ['.windsurf/rules', '.devin/rules'];
const GLOBAL_FILE = '.codeium/windsurf/memories/global_rules.md';
const MAX_RULE_CHARACTERS = 12_000;
const MAX_GLOBAL_CHARACTERS = 6_000;

function cutAt(file: LoadedFile, maxCharacters: number): LoadedFile {
  const text = file.sentText();
  if (text.length <= maxCharacters) return file;
  const cut = { text: text.slice(maxCharacters), limit: `${formatCount(maxCharacters)} characters` };
  return { ...file, sentText: () => text.slice(0, maxCharacters), cut };
}

function rulesIn(site: Site, folder: string, always: Trigger): LoadedFile[] {
  const triggerOf = (frontMatter: string): Trigger => {
    const trigger = lineField(frontMatter, 'trigger');
    if (trigger === 'always_on') return always;
    if (trigger === 'glob') return onMatch(globField(frontMatter, 'globs'));
    return trigger === 'model_decision' ? AGENT_CHOOSES : ON_MENTION;
  };
  return site.disk
    .pathsIn(folder, RULE_FOLDERS)
    .flatMap((rules) => ruleFiles(site, rules, /\.md$/, triggerOf))
    .map((file) => cutAt(file, MAX_RULE_CHARACTERS));
}

function load(site: Site): Loading {
  const global = wholeFiles(site, site.home, [GLOBAL_FILE]);
  const files = onceEach([
    ...global.map((file) => cutAt(file, MAX_GLOBAL_CHARACTERS)),
    ...wholeFiles(site, site.cwd, ENTRY_FILES),
    ...foldersFromRoot(site).flatMap((folder) => rulesIn(site, folder, AT_START)),
    ...nestedFiles(site, ['AGENTS.md']),
    ...site.subfolders.flatMap((folder) => rulesIn(site, folder, IN_ITS_FOLDER)),
  ]);
  return { files, skipped: [] };
}

export const instructions: Instructions = {
  evidence: 'documented',
  homeFolders: ['.codeium/windsurf', '.windsurf'],
  entryFiles: ENTRY_FILES,
  ruleFolders: RULE_FOLDERS,
  globalFiles: ({ home }) => [path.join(home, GLOBAL_FILE)],
  load,
};
