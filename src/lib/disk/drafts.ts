// Work in progress is named after its process, so that what a killed one left can be told from a user's file.
import fs from 'node:fs';
import path from 'node:path';
import { errorCode } from '../base/errors.js';

const DRAFT = /^\.thrift-draft-(\d+)-/;

export const draftIn = (folder: string, name: string): string =>
  path.join(folder, `.thrift-draft-${process.pid}-${name}`);

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) !== 'ESRCH';
  }
}

export function removeAbandonedDrafts(folder: string): void {
  try {
    for (const name of fs.readdirSync(folder)) {
      const pid = DRAFT.exec(name)?.[1];
      if (pid && !isRunning(Number(pid))) fs.rmSync(path.join(folder, name), { recursive: true, force: true });
    }
  } catch {
    // Tidying up must not stop the work that follows.
  }
}
