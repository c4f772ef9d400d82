import fs from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'chrome.exe'];

/** The browser named by CHROMIUM_PATH, or one on PATH. Nothing is downloaded, and it can resolve no host name. */
export function launchChromium() {
  const onPath = (process.env.PATH ?? '')
    .split(path.delimiter)
    .flatMap((folder) => NAMES.map((name) => path.join(folder, name)));
  const executablePath = process.env.CHROMIUM_PATH || onPath.find((file) => fs.existsSync(file));
  if (!executablePath)
    throw new Error('No Chromium on PATH. Install it (apt-get install chromium), or set CHROMIUM_PATH.');
  const args = ['--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  return chromium.launch({ executablePath, args });
}
