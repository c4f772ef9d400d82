import path from 'node:path';
import { firstOfEach } from '../../base/values.js';
import { expandPath, isInside } from '../../disk/paths.js';
import type { Instructions, LoadedFile, Loading, Site } from '../client.js';
import { globField, splitFrontMatter } from '../front-matter.js';
import { AT_START, nestedFiles, onceEach, onMatch, whole, wholeFiles } from '../rules.js';
import { foldersFromRoot } from '../site.js';

const OWN_FILE = '.github/copilot-instructions.md';
const AGENT_FILES = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'];
const INSTRUCTIONS = /\.instructions\.md$/;
const EVERY_FILE = ['**', '**/*'];

export function configFolder({ env, home }: Site): string {
  return env.COPILOT_HOME ? expandPath(env.COPILOT_HOME, env) : path.join(home, '.copilot');
}

const globalFile = (site: Site): string => path.join(configFolder(site), 'copilot-instructions.md');

function importNames(text: string): string[] {
  if (!text.includes('@')) return [];
  return text.replace(/(`{1,8})[\s\S]*?\1/g, 'code').match(/(?<=^@|\s@)[\w.]\S*/g) ?? [];
}

function withImports(site: Site, top: LoadedFile, boundary: string): LoadedFile[] {
  if (path.basename(top.source.path) === 'GEMINI.md') return [top];
  const files = [top];
  for (const { source: importer } of files) {
    for (const name of importNames(importer.text)) {
      const source = site.disk.read(path.resolve(importer.path, '..', name));
      if (!source || !isInside(boundary, source.realPath)) continue;
      if (files.some((file) => file.source.realPath === source.realPath)) continue;
      files.push(whole(source, { load: top.load, note: `imported by ${path.basename(importer.path)}` }));
    }
  }
  return files;
}

/** A rule is sent with its front matter. One without globs applies to everything. */
export function rulesOf(site: Site): (LoadedFile & { globs: string[] })[] {
  const rulesIn = (folder: string, name: RegExp, key: string): ReturnType<typeof rulesOf> =>
    site.disk.readAll(site.disk.filesBelow(folder, name)).map((source) => {
      const globs = globField(splitFrontMatter(source.text).frontMatter, key);
      const isScoped = globs.length > 0 && !globs.some((glob) => EVERY_FILE.includes(glob));
      return { ...whole(source, isScoped ? onMatch(globs) : AT_START), globs };
    });
  return [
    ...rulesIn(path.join(configFolder(site), 'instructions'), INSTRUCTIONS, 'applyTo'),
    ...foldersFromRoot(site).flatMap((folder) => [
      ...site.disk.pathsIn(folder, ['.github/instructions']).flatMap((it) => rulesIn(it, INSTRUCTIONS, 'applyTo')),
      ...site.disk.pathsIn(folder, ['.claude/rules']).flatMap((it) => rulesIn(it, /\.md$/, 'paths')),
    ]),
  ];
}

function load(site: Site): Loading {
  const folders = foldersFromRoot(site);
  const global = site.disk.readAll([globalFile(site)]).map((source) => whole(source, AT_START));
  const project = [[OWN_FILE], AGENT_FILES].flatMap((names) => folders.flatMap((it) => wholeFiles(site, it, names)));
  const entries = [
    ...firstOfEach([...global, ...project], ({ source }) => source.text),
    ...nestedFiles(site, AGENT_FILES),
  ];
  const files = onceEach(entries).flatMap((file) =>
    withImports(site, file, global.includes(file) ? configFolder(site) : (site.gitRoot ?? site.cwd)),
  );
  return { files: [...files, ...onceEach(rulesOf(site))], skipped: [] };
}

export const instructions: Instructions = {
  evidence: 'observed',
  entryFiles: [OWN_FILE, ...AGENT_FILES],
  ruleFolders: ['.github/instructions', '.claude/rules'],
  loadsRulesAt: ['read'],
  globalFiles: (site) => [globalFile(site)],
  load,
};
