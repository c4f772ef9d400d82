import fs from 'node:fs';
import { resolvePaths } from '../../src/lib/disk/paths.js';
import { Panel } from '../../src/lib/panel/panel.js';
import { createSandbox, fixturePath } from '../support/sandbox.js';

export const NOON = Date.UTC(2026, 2, 10, 12);
export const DAY = 86_400_000;
export const FIRST_PAGE = { offset: 0, limit: 50 };

export const jsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');

export const receipt = (fields = {}) => ({
  at: NOON,
  agentId: 'dev',
  via: 'mcp',
  injectedTokens: 100,
  baselineTokens: 1000,
  savedTokens: 900,
  netTokens: -100,
  ...fields,
});

export const ledger = (netTokens, fields = {}) =>
  receipt({ kind: 'ledger', injectedTokens: 0, baselineTokens: 0, savedTokens: 0, netTokens, ...fields });

/** The memory numbered `n` has an id that starts with `n`, and is newer than those before it. */
export const memory = (n, text, fields = {}) => ({
  id: `${String(n).padEnd(8, 'a')}-0000-4000-8000-000000000000`,
  scope: 'org',
  text,
  createdAt: NOON + n,
  updatedAt: NOON + n,
  ...fields,
});

/** A sandbox whose home holds these memories and meter rows, and a panel on it. */
export function panelOn({ memories = [], rows = [], oldFiles = false } = {}) {
  const box = createSandbox();
  fs.mkdirSync(box.thriftHome);
  if (oldFiles) fs.cpSync(fixturePath('thrift-memory-0.0.7'), box.thriftHome, { recursive: true });
  const addMemories = (records) =>
    fs.appendFileSync(box.storePath, jsonLines(records.map((record) => ({ op: 'put', record }))));
  const addRows = (added) => fs.appendFileSync(box.meterPath, jsonLines(added));
  if (memories.length > 0) addMemories(memories);
  if (rows.length > 0) addRows(rows);
  const open = () => new Panel({ paths: resolvePaths({}, box.env) });
  const openLive = async () => {
    const panel = new Panel({ paths: resolvePaths({}, box.env), place: { cwd: box.home, env: box.env }, isLive: true });
    await panel.load({}, () => {});
    return panel;
  };
  const controls = () => JSON.parse(fs.readFileSync(box.controlPath, 'utf8'));
  return { ...box, panel: open(), open, openLive, addMemories, addRows, controls };
}
