// Reads a project's transcripts from start to end, for their requests. No text of a conversation is kept.
import fs from 'node:fs';
import path from 'node:path';
import fastGlob from 'fast-glob';
import { fileError } from '../../base/errors.js';
import { isCount, parseJsonObject } from '../../base/values.js';
import { isInside } from '../../disk/paths.js';
import type { Site } from '../client.js';
import { valueAt } from '../settings.js';
import { configFolder, slugOf } from './paths.js';

export interface ModelRequest {
  /** A reply is recorded once for each of its blocks, and again in a forked session, under one id. */
  id: string;
  at: number;
  model: string;
  promptTokens: number;
  cacheLifetime: '5m' | '1h';
  /** The first of its conversation, or the first after a compaction. */
  opensContext: boolean;
}

export interface Transcript {
  path: string;
  /** Set for a sub-agent's own transcript. */
  agentType?: string;
}

const CHUNK_BYTES = 1024 * 1024;
/** Far above any reply. Longer lines are pasted files and images, and are passed over without being held. */
const MAX_LINE_BYTES = 16 * CHUNK_BYTES;
const NEWLINE = 0x0a;

function* linesOf(file: string): Generator<Buffer> {
  const descriptor = fs.openSync(file, 'r');
  try {
    let pending: Buffer[] = [];
    let pendingBytes = 0;
    for (;;) {
      const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
      let chunk = buffer.subarray(0, fs.readSync(descriptor, buffer));
      if (chunk.length === 0) break;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
        const tail = chunk.subarray(0, end);
        if (pendingBytes <= MAX_LINE_BYTES) yield pendingBytes > 0 ? Buffer.concat([...pending, tail]) : tail;
        [pending, pendingBytes, chunk] = [[], 0, chunk.subarray(end + 1)];
      }
      pendingBytes += chunk.length;
      if (pendingBytes <= MAX_LINE_BYTES) pending.push(chunk);
    }
    if (pendingBytes <= MAX_LINE_BYTES) yield Buffer.concat(pending);
  } finally {
    fs.closeSync(descriptor);
  }
}

function projectFolders(site: Site): string[] {
  return [...new Set([site.gitRoot ?? site.cwd, site.mainRoot ?? site.cwd, site.cwd])];
}

/** Those of sessions started in the project or below it, and of their sub-agents. */
export function findTranscripts(site: Site): Transcript[] {
  const projects = path.join(configFolder(site), 'projects');
  const slugs = projectFolders(site).map(slugOf);
  const folders = site.disk
    .entries(projects)
    .filter(({ name }) => slugs.some((slug) => name === slug || name.startsWith(`${slug}-`)))
    .map(({ name }) => path.join(projects, name));

  return folders.flatMap((cwd) =>
    fastGlob
      .sync(['*.jsonl', '*/subagents/**/agent-*.jsonl'], { cwd, suppressErrors: true, followSymbolicLinks: false })
      .sort()
      .map((name) => {
        const file = path.join(cwd, name);
        if (!/(^|\/)agent-[^/]*$/.test(name)) return { path: file };
        const meta = parseJsonObject(site.disk.read(file.replace(/\.jsonl$/, '.meta.json'))?.text ?? '');
        return { path: file, agentType: typeof meta?.agentType === 'string' ? meta.agentType : 'unknown' };
      }),
  );
}

function requestOf(record: Record<string, unknown>, previous: ModelRequest | undefined): ModelRequest | undefined {
  const [id, model, usage] = ['id', 'model', 'usage'].map((key) => valueAt(record.message, key));
  const at = Date.parse(String(record.timestamp));
  if (typeof id !== 'string' || typeof model !== 'string' || Number.isNaN(at)) return undefined;
  if (model === '<synthetic>' || record.isApiErrorMessage) return undefined;

  const count = (...keys: string[]): number => [valueAt(usage, ...keys)].find(isCount) ?? 0;
  const wrote = (lifetime: string): boolean => count('cache_creation', `ephemeral_${lifetime}_input_tokens`) > 0;
  const lifetimes = ['1h', '5m'] as const;
  const asked = lifetimes.find((lifetime) => lifetime === record.promptCacheRequested);
  return {
    id,
    at,
    model,
    promptTokens: count('input_tokens') + count('cache_creation_input_tokens') + count('cache_read_input_tokens'),
    cacheLifetime: lifetimes.find(wrote) ?? asked ?? previous?.cacheLifetime ?? '5m',
    opensContext: previous === undefined,
  };
}

/** `app-2` and `app/2` have the same slug, so a transcript found by its prefix must name a folder of ours. */
function isOurs(site: Site, file: string, cwd: unknown): boolean {
  const folders = projectFolders(site);
  const [slug] = path.relative(path.join(configFolder(site), 'projects'), file).split(path.sep);
  return folders.some((folder) => slug === slugOf(folder) || (typeof cwd === 'string' && isInside(folder, cwd)));
}

/** In order, each once. Lines that are damaged or of an unknown type are passed over. */
export function* readRequests(site: Site, file: string): Generator<ModelRequest> {
  let previous: ModelRequest | undefined;
  let isChecked = false;
  try {
    for (const line of linesOf(file)) {
      // Most bytes are tool results and prompt snapshots, which need not be parsed.
      if (!line.includes('"usage"') && !line.includes('"compact_boundary"')) continue;
      const record = parseJsonObject(line.toString().trim());
      if (record?.subtype === 'compact_boundary') previous = undefined;
      const request = record?.type === 'assistant' ? requestOf(record, previous) : undefined;
      if (!request || request.id === previous?.id) continue;
      if (!isChecked && !isOurs(site, file, record?.cwd)) return;
      isChecked = true;
      previous = request;
      yield request;
    }
  } catch (error) {
    site.disk.warnings.add(fileError('read', file, error).message);
  }
}
