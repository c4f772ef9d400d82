// What a hook remembers about a session between calls. It is disposable: a damaged file reads as none.
import fs from 'node:fs';
import path from 'node:path';
import { parseJsonObject } from '../base/values.js';
import { statOrNothing, writeDisposable } from '../disk/files.js';
import { hashText } from '../text/fingerprint.js';

/** As long as Claude Code keeps a session that can be resumed. */
const KEEP_MS = 30 * 24 * 60 * 60 * 1000;
const MAX_FILES_SWEPT = 2000;
/** Only these are ever deleted, since the user may name any folder. Locks and half-written copies match too. */
const STATE_FILE = /^session-[\w.-]+\.state\.json(\.\w+)*$/;

/** Upper case is hashed too, because some disks ignore it. */
function safeName(id: string): string {
  return /^[a-z\d-]{1,64}$/.test(id) ? id : `_${hashText(id)}`;
}

/** A file directly inside `folder`, whatever the ids hold. Pass a sub-agent's id after the session's. */
export function stateFile(folder: string, ...ids: [string, ...string[]]): string {
  return path.join(folder, `session-${ids.map(safeName).join('.')}.state.json`);
}

export function readState(file: string): Record<string, unknown> | undefined {
  try {
    return statOrNothing(file)?.isFile() ? parseJsonObject(fs.readFileSync(file, 'utf8')) : undefined;
  } catch {
    return undefined;
  }
}

export function removeOldState(folder: string, now: number): void {
  const names = fs.readdirSync(folder).filter((name) => STATE_FILE.test(name));
  // A crowded folder is swept a part at a time, from a different place each time.
  const start = names.length > MAX_FILES_SWEPT ? now % names.length : 0;
  for (const name of names.slice(start, start + MAX_FILES_SWEPT)) {
    const file = path.join(folder, name);
    const stats = statOrNothing(file);
    if (stats?.isFile() && now - stats.mtimeMs > KEEP_MS) fs.rmSync(file, { force: true });
  }
}

/** A session's first write also clears out old sessions. */
export function writeState(file: string, state: object, now: number): void {
  const folder = path.dirname(file);
  if (!fs.existsSync(file) && statOrNothing(folder)?.isDirectory()) removeOldState(folder, now);
  writeDisposable(file, JSON.stringify(state));
}
