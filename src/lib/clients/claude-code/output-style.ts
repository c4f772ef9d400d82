import path from 'node:path';
import type { LoadedFile, Site } from '../client.js';
import { trimmed } from '../described.js';
import { parseFields, splitFrontMatter } from '../front-matter.js';
import { configFolder, projectRoot } from './paths.js';
import { lastSetting, settingsLayers } from './switches.js';

/** The project's or the user's own style, if the settings choose one. It stands in every request. */
export function chosenOutputStyle(site: Site): LoadedFile[] {
  const chosen = trimmed(lastSetting(settingsLayers(site, /outputStyle/), 'outputStyle'));
  const folders = chosen ? [path.join(projectRoot(site), '.claude'), configFolder(site)] : [];
  const files = folders.flatMap((folder) => site.disk.filesBelow(path.join(folder, 'output-styles'), /\.md$/));
  for (const source of site.disk.readAll(files)) {
    const { frontMatter, body } = splitFrontMatter(source.text);
    const name = trimmed(parseFields(frontMatter).name) || path.basename(source.path, '.md');
    if (name === chosen) return [{ source, load: 'start', sentText: () => body.trim() }];
  }
  return [];
}
