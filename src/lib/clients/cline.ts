import path from 'node:path';
import { isInside } from '../disk/paths.js';
import type { Client, LoadedFile, Loading, Site } from './client.js';
import { globField } from './front-matter.js';
import { AT_START, ON_MENTION, onceEach, onMatch, ruleFiles, wholeFiles } from './rules.js';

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
    ...wholeFiles(site, site.home, ['.agents/AGENTS.md']),
    ...wholeFiles(site, site.cwd, ['.clinerules', 'AGENTS.md', '.cursorrules', '.windsurfrules']),
    ...rulesIn(site, path.join(site.cwd, '.clinerules')),
    ...rulesIn(site, path.join(site.cwd, '.cline', 'rules')),
  ]);
  return { files, skipped: [] };
}

export const cline: Client = { id: 'cline', name: 'Cline', evidence: 'documented', load };
