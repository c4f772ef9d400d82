import fs from 'node:fs';
import path from 'node:path';
import { forget } from '../../src/lib/memory/forget.js';
import { selectRecords } from '../../src/lib/memory/index/record-reader.js';
import { exportMemories } from '../../src/lib/transfer/export.js';
import { importMemories } from '../../src/lib/transfer/import.js';
import { createSandbox, writeFiles } from '../support/sandbox.js';
import { memoryIn } from '../support/workspace.js';

export const SHARED = '.thrift/memories.md';

/** Someone with a home and a project of their own. Paths are relative to the project. */
export function createPerson(files = {}) {
  const box = createSandbox(files);
  const memory = memoryIn(box);
  const { workspace } = memory;
  const at = (name) => path.resolve(box.project, name);
  const records = () => workspace.store.read((db) => selectRecords(db, 'ORDER BY seq'));
  return {
    ...box,
    ...memory,
    records,
    stored: () => records().map(({ text }) => text),
    write: (changed) => writeFiles(box.project, changed),
    read: (name) => fs.readFileSync(at(name), 'utf8'),
    forget: (id) => forget(workspace, id),
    import: (source, request = {}) => importMemories(workspace, { source: at(source), ...request }),
    export: (target?, request = {}) => exportMemories(workspace, { target: target && at(target), ...request }),
  };
}

export const countsOf = ({ added, updated, unchanged, removed }) => [added, updated, unchanged, removed];
export const reasonsOf = ({ skipped }) => skipped.map(({ path: name, reason }) => `${name} ${reason}`);
