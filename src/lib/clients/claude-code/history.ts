import fs from 'node:fs';
import path from 'node:path';
import { parseJsonObject, textOf } from '../../base/values.js';
import type { History, Site } from '../client.js';
import type { Search, TranscriptFile } from '../contents-format.js';
import { contents } from './contents.js';
import { configFolder, slugOf } from './paths.js';

/** Windows has both `C--work` and `c--work`, by how the drive was typed. */
const comparable = (slug: string): string => (process.platform === 'win32' ? slug.toLowerCase() : slug);

function mayLieIn(slug: string, folders: readonly string[]): boolean {
  return folders.some((folder) => comparable(`${slug}-`).startsWith(comparable(`${slugOf(folder)}-`)));
}

function agentTypeOf(site: Site, file: string): string {
  const meta = parseJsonObject(site.disk.read(file.replace(/\.jsonl$/, '.meta.json'))?.text ?? '');
  return textOf(meta?.agentType) ?? 'unknown';
}

function transcriptsIn(site: Site, folder: string): TranscriptFile[] {
  const names = new Set(site.disk.entries(folder).map(({ name }) => name));
  return [...names].flatMap((name): TranscriptFile[] => {
    const sessionId = name.replace(/\.jsonl$/, '');
    const subAgents = path.join(folder, sessionId, 'subagents');
    if (name !== sessionId) {
      const agentType = name.startsWith('agent-') ? 'unknown' : undefined;
      const companion = names.has(sessionId) ? path.join(subAgents, 'model-calls', 'calls.jsonl.record') : undefined;
      return [{ path: path.join(folder, name), sessionId, agentType, companion }];
    }
    return site.disk.filesBelow(subAgents, /^agent-.*\.jsonl$/).map((file) => ({
      path: file,
      sessionId,
      // A second file to open, which a reader that remembers this transcript never asks for.
      get agentType() {
        return agentTypeOf(site, file);
      },
    }));
  });
}

function find(
  site: Site,
  folders: readonly string[],
  { root = configFolder(site), isAll }: Search = {},
): TranscriptFile[] {
  const projects = path.join(root, 'projects');
  return site.disk
    .entries(projects)
    .filter(({ name }) => isAll || mayLieIn(name, folders))
    .flatMap(({ name }) => transcriptsIn(site, path.join(projects, name)));
}

/**
 * `a-b` and `a.b` share a slug, so the folder that a transcript names decides. One that has another slug
 * altogether is where the project was before it moved.
 */
function isFiledUnder(file: TranscriptFile, folders: readonly string[], startFolder: string | undefined): boolean {
  const names = file.path.split(path.sep).map(comparable);
  const isInOurFolder = folders.some((folder) => names.includes(comparable(slugOf(folder))));
  return isInOurFolder && !(startFolder && mayLieIn(slugOf(startFolder), folders));
}

function hasOwnSession(site: Site): boolean | undefined {
  const id = site.env.CLAUDE_CODE_SESSION_ID;
  return id ? fs.existsSync(path.join(configFolder(site), 'projects', slugOf(site.cwd), `${id}.jsonl`)) : undefined;
}

export const history: History = { configFolder, find, isFiledUnder, contents, hasOwnSession };
