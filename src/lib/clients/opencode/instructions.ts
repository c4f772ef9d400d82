import path from 'node:path';
import { firstOfEach } from '../../base/values.js';
import { findBelow } from '../../disk/walk.js';
import type { Instructions, LoadedFile, Loading, Site } from '../client.js';
import { AT_START, IN_ITS_FOLDER, whole, wholeFiles } from '../rules.js';
import { stringsOf } from '../settings.js';
import { borrows, configFolder, configsOf, customFolders, projectFolders, skipsProject } from './config.js';

const globalFiles = (site: Site): string[] => [
  path.join(customFolders(site)[0] ?? configFolder(site), 'AGENTS.md'),
  ...(borrows(site, 'PROMPT') ? [path.join(site.home, '.claude', 'CLAUDE.md')] : []),
];

function matching(folder: string, glob: string): string[] {
  const names = /[*?[{]/.test(glob) ? findBelow(folder, glob, { ignore: [] }) : [glob];
  return names.map((name) => path.resolve(folder, name));
}

/** The files that the `instructions` setting names. What it fetches from a URL is not seen. */
function listedFiles(site: Site): LoadedFile[] {
  const configs = configsOf(site, /"instructions"/).filter(({ settings }) => settings.instructions);
  // Lists add up, but among the global files the last one's replaces the others'.
  const lastGlobal = configs.findLast(({ isGlobal }) => isGlobal);
  const folders = skipsProject(site) ? [customFolders(site)[0] ?? configFolder(site)] : projectFolders(site);
  const files = configs
    .filter((config) => !config.isGlobal || config === lastGlobal)
    .flatMap(({ settings }) => stringsOf(settings.instructions))
    .filter((entry) => !/^https?:\/\//.test(entry))
    .map((entry) => (entry.startsWith('~/') ? path.join(site.home, entry.slice(2)) : entry))
    .flatMap((entry) =>
      path.isAbsolute(entry)
        ? matching(path.dirname(entry), path.basename(entry))
        : folders.flatMap((folder) => matching(folder, entry)),
    );
  return site.disk.readAll(files).map((source) => whole(source, { load: 'start', note: 'named in its settings' }));
}

function load(site: Site): Loading {
  const names = ['AGENTS.md', ...(borrows(site, 'PROMPT') ? ['CLAUDE.md'] : []), 'CONTEXT.md'];
  // The first name that exists anywhere wins, even as an empty file.
  const firstPresent = (choices: string[][]): LoadedFile[] =>
    site.disk
      .readAll(choices.find((files) => files.some((file) => site.disk.read(file))) ?? [])
      .map((source) => whole(source, AT_START));
  const files = [
    ...firstPresent(globalFiles(site).map((file) => [file])),
    ...firstPresent(names.map((name) => projectFolders(site).flatMap((folder) => site.disk.pathsIn(folder, [name])))),
    ...listedFiles(site),
    ...site.subfolders.flatMap((folder) => wholeFiles(site, folder, names, IN_ITS_FOLDER).slice(0, 1)),
  ];
  return { files: firstOfEach(files, ({ source }) => source.path), skipped: [] };
}

export const instructions: Instructions = {
  evidence: 'observed',
  entryFiles: ['AGENTS.md', 'CLAUDE.md'],
  settingsFolder: '.opencode',
  globalFiles,
  load,
};
