// Windows will not rename, replace or delete a file that another process has open, be it only a virus scanner.
import { sleep } from '../base/deadline.js';
import { errorCode } from '../base/errors.js';

const WAITS_MS = [5, 10, 20, 40, 80, 160, 320];

export function isHeld(error: unknown): boolean {
  const code = errorCode(error);
  return code === 'EPERM' || code === 'EBUSY' || (code === 'EACCES' && process.platform === 'win32');
}

/** Repeats `work` for a little over half a second while its file is held. */
export function retryWhileHeld(work: () => void): void {
  for (const waitMs of WAITS_MS) {
    try {
      work();
      return;
    } catch (error) {
      if (!isHeld(error)) throw error;
      sleep(waitMs);
    }
  }
  work();
}
