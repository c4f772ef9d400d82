import fs from 'node:fs';
import path from 'node:path';
import { lazyPackage } from '../../base/package.js';
import { parseJsonObject, textOf } from '../../base/values.js';
import { isInside } from '../../disk/paths.js';
import type { History, Site } from '../client.js';
import type { TranscriptFile } from '../transcript-format.js';
import { configFolder, slugOf } from './paths.js';

const fastGlob = lazyPackage<typeof import('fast-glob')>('fast-glob');

const PATTERNS = ['*.jsonl', '*/subagents/**/agent-*.jsonl'];

function agentTypeOf(site: Site, file: string): string | undefined {
  if (!path.basename(file).startsWith('agent-')) return undefined;
  const meta = parseJsonObject(site.disk.read(file.replace(/\.jsonl$/, '.meta.json'))?.text ?? '');
  return textOf(meta?.agentType) ?? 'unknown';
}

function find(site: Site): TranscriptFile[] {
  const projects = path.join(configFolder(site), 'projects');
  const folders = [site.gitRoot ?? site.cwd, site.mainRoot ?? site.cwd, site.cwd];
  const slugs = folders.map(slugOf);
  return site.disk.entries(projects).flatMap(({ name }) => {
    if (!slugs.some((slug) => name === slug || name.startsWith(`${slug}-`))) return [];
    // `app-2` and `app/2` have the same slug, so a transcript found by its prefix must name a folder of ours.
    const isOfProject = (cwd: string | undefined): boolean =>
      slugs.includes(name) || folders.some((folder) => cwd !== undefined && isInside(folder, cwd));
    return fastGlob()
      .sync(PATTERNS, { cwd: path.join(projects, name), suppressErrors: true, followSymbolicLinks: false })
      .sort()
      .map((file) => path.join(projects, name, file))
      .map((file) => ({ path: file, agentType: agentTypeOf(site, file), isOfProject }));
  });
}

function hasOwnSession(site: Site): boolean | undefined {
  const id = site.env.CLAUDE_CODE_SESSION_ID;
  return id ? fs.existsSync(path.join(configFolder(site), 'projects', slugOf(site.cwd), `${id}.jsonl`)) : undefined;
}

export const history: History = { find, hasOwnSession };
