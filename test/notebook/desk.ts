import fs from 'node:fs';
import path from 'node:path';
import { resolvePaths } from '../../src/lib/disk/paths.js';
import { readNotebook } from '../../src/lib/notebook/read.js';
import { searchNotebook } from '../../src/lib/notebook/search.js';
import { appendToNotebook, writeNotebook } from '../../src/lib/notebook/write.js';
import { createSandbox } from '../support/sandbox.js';

export const NOTEBOOK = '.claude/agent-memory/scout/MEMORY.md';

export const definitionOf = (name, memory = 'project') =>
  `---\nname: ${name}\ndescription: Looks around.\nmemory: ${memory}\n---\nYou look around.\n`;

/** A sandbox with the notebook functions bound to it, for the agent `scout` unless another is named. */
export function createDesk(files = {}) {
  const box = createSandbox(files);
  const now = () => Date.UTC(2026, 1, 9, 12, 34, 56);
  const place = { root: box.project, cwd: box.project, env: box.env, paths: resolvePaths({}, box.env), now };
  const caller = { agent: 'scout', receipt: { via: 'cli' } };
  const fileAt = (name = 'MEMORY.md') => path.join(box.project, path.dirname(NOTEBOOK), name);
  return {
    ...box,
    place,
    fileAt,
    textOf: (name?) => (fs.existsSync(fileAt(name)) ? fs.readFileSync(fileAt(name), 'utf8') : ''),
    append: (entry, more = {}) => appendToNotebook(place, { ...caller, entry, ...more }),
    write: (content, more = {}) => writeNotebook(place, { ...caller, content, ...more }),
    read: (more = {}) => readNotebook(place, { ...caller, ...more }),
    search: (query, more = {}) => searchNotebook(place, { ...caller, query, ...more }),
  };
}

export const numbered = (count, lineOf) => Array.from({ length: count }, (_, at) => lineOf(at)).join('\n');
export const stamped = (count) =>
  `# Scout\n\n${numbered(count, (at) => `## [2026-01-01 00:00:00]\nFinding ${at} begins.\nFinding ${at} ends.\n`)}`;
