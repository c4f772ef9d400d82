import path from 'node:path';
import { lazyPackage } from '../../base/package.js';
import type { History, Site } from '../client.js';
import type { Search, TranscriptFile } from '../contents-format.js';
import { readSettings } from '../settings.js';
import { contents } from './contents.js';
import { configFolder } from './paths.js';

/** Hooks hold this file, and loading that module would add a tenth to their time. */
const crypto = lazyPackage<typeof import('node:crypto')>('node:crypto');

/** A session's file name ends in this much of its id, and its sub-agents' folder starts with it. */
const SHORT_ID_LENGTH = 8;

function transcriptsIn(site: Site, project: string, startFolder: string | undefined): TranscriptFile[] {
  const chats = path.join(project, 'chats');
  return site.disk.filesBelow(chats, /\.jsonl?$/).map((file) => {
    const { dir, name } = path.parse(file);
    return dir === chats
      ? { path: file, startFolder, sessionId: name.slice(-SHORT_ID_LENGTH) }
      : { path: file, startFolder, sessionId: path.basename(dir).slice(0, SHORT_ID_LENGTH), agentType: 'unknown' };
  });
}

function find(site: Site, folders: readonly string[], { root = configFolder(site) }: Search = {}): TranscriptFile[] {
  const projects = path.join(root, 'tmp');
  const registry = readSettings(site.disk, path.join(root, 'projects.json'), 'json', /projects/);
  const named = new Map(Object.entries(registry.projects ?? {}).map(([folder, name]) => [name, folder]));
  // Older versions name a project's folder by the hash of its path.
  for (const folder of folders) named.set(crypto().createHash('sha256').update(folder).digest('hex'), folder);
  return site.disk.entries(projects).flatMap(({ name }) => {
    const marked = site.disk.read(path.join(projects, name, '.project_root'))?.text.trim();
    return transcriptsIn(site, path.join(projects, name), marked || named.get(name));
  });
}

export const history: History = { configFolder, find, contents };
