import path from 'node:path';
import { isInside } from '../../disk/paths.js';
import type { Instructions, LoadedFile, Loading, Site } from '../client.js';
import type { SourceFile } from '../disk.js';
import { AT_START, aboveSubmodule, nestedFiles, onceEach, whole, wholeFiles } from '../rules.js';
import { readSettings, stringsOf, valueAt } from '../settings.js';
import { foldersFromRoot } from '../site.js';
import { configFolder } from './paths.js';

const MAX_HOPS = 5;
/** Repeated imports multiply at each hop, so a few small files could otherwise name millions. */
const MAX_ENTRIES = 10_000;

/** Gemini CLI takes any two equal runs of backticks for code, which covers spans and fences alike. */
function importNames(text: string): string[] {
  if (!text.includes('@')) return [];
  const prose = text.replace(/(`{1,8})[\s\S]*?\1/g, 'code');
  return prose.match(/(?<=^@|\s@)[./A-Za-z]\S*/g) ?? [];
}

/** Imports are pasted in, so a file that is imported twice is sent twice. */
function addWithImports(site: Site, loading: Loading, top: LoadedFile, boundary: string): void {
  const follow = (importer: SourceFile, chain: readonly string[]): void => {
    for (const name of importNames(importer.text)) {
      const source = site.disk.read(path.resolve(importer.path, '..', name));
      if (!source || chain.includes(source.realPath) || loading.files.length >= MAX_ENTRIES) continue;
      if (!isInside(boundary, source.realPath)) {
        loading.skipped.push({ path: source.path, reason: 'it is imported from outside the project' });
      } else if (chain.length > MAX_HOPS) {
        loading.skipped.push({ path: source.path, reason: `it is more than ${MAX_HOPS} imports deep` });
      } else {
        loading.files.push(whole(source, { load: top.load, note: `imported by ${path.basename(importer.path)}` }));
        follow(source, [...chain, source.realPath]);
      }
    }
  };
  loading.files.push(top);
  follow(top.source, [top.source.realPath]);
}

function contextNames(site: Site, geminiHome: string): string[] {
  const [user = [], project = []] = [geminiHome, path.join(site.cwd, '.gemini')].map((folder) => {
    const settings = readSettings(site.disk, path.join(folder, 'settings.json'), 'jsonc', /fileName/);
    return stringsOf(valueAt(settings, 'context', 'fileName'));
  });
  return [...new Set([...(project.length > 0 ? project : user), 'GEMINI.md'])];
}

/** Gemini CLI gives each folder a short name when it first runs there. */
function privateMemory(site: Site, geminiHome: string): LoadedFile[] {
  const registry = readSettings(site.disk, path.join(geminiHome, 'projects.json'), 'json', /projects/);
  const key = process.platform === 'win32' ? site.cwd.toLowerCase() : site.cwd;
  const [name] = stringsOf(valueAt(registry, 'projects', key));
  const project =
    name ??
    path
      .basename(site.cwd)
      .toLowerCase()
      .replace(/[^a-z\d]+/g, '-');
  const isTaken = !name && Object.values(registry.projects ?? {}).includes(project);
  const folder = path.join(geminiHome, 'tmp', project, 'memory');
  return isTaken ? [] : wholeFiles(site, folder, ['MEMORY.md'], { ...AT_START, note: 'private memory' });
}

function load(site: Site): Loading {
  const geminiHome = configFolder(site);
  const names = contextNames(site, geminiHome);
  const global = onceEach([...wholeFiles(site, geminiHome, names), ...privateMemory(site, geminiHome)]);
  const project = foldersFromRoot(site).flatMap((folder) => wholeFiles(site, folder, names));

  const loading: Loading = { files: [], skipped: [] };
  for (const file of onceEach([...global, ...project, ...nestedFiles(site, names)])) {
    addWithImports(site, loading, file, global.includes(file) ? geminiHome : (site.gitRoot ?? site.cwd));
  }
  return loading;
}

export const instructions: Instructions = {
  evidence: 'observed',
  entryFiles: ['GEMINI.md'],
  settingsFolder: '.gemini',
  globalFiles: (site) => contextNames(site, configFolder(site)).map((name) => path.join(configFolder(site), name)),
  importsOf: (text, exists) => importNames(text).filter(exists),
  assumesUtf8: true,
  pitfalls: (site) => aboveSubmodule(site, 'Gemini CLI', contextNames(site, configFolder(site)), foldersFromRoot(site)),
  load,
};
