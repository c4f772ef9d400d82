// Remakes the pictures in docs/images: npm run build && node docs/images/source/shoot.mjs. Needs Chromium and tmux.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { scratchFolder, thriftBin } from '../../../benchmark/support/scratch.mjs';
import { launchChromium } from '../../../test/browser/chromium.mjs';
import { buildExample } from './example.mjs';
import { terminalPage } from './terminal.mjs';

const home = scratchFolder();
const env = { PATH: process.env.PATH, HOME: home, LANG: 'C.UTF-8' };
const image = (name) => ({ path: fileURLToPath(new URL(`../${name}.png`, import.meta.url)) });

async function shootWeb(page) {
  const server = spawn(process.execPath, [thriftBin, 'panel', 'serve', '--port', '0'], { env });
  try {
    const [url] = /http\S+/.exec(await once(server.stdout, 'data'));
    await page.goto(url);
    await page.locator('.bill .recharts-bar-rectangle path').first().waitFor();
    await page.screenshot(image('panel-web'));
    await page.goto(`${url}/#timeline`);
    await page.locator('tbody a').first().click();
    await page.locator('.course .recharts-area').waitFor();
    await page.screenshot(image('panel-web-timeline'));
    await page.goto(`${url}/#topics`);
    await page.getByText('Blocks', { exact: true }).waitFor();
    await page.screenshot(image('panel-web-topics'));
    await page.emulateMedia({ colorScheme: 'dark' });
    await page.goto(`${url}/#memories`);
    await page.locator('.memories > li').first().waitFor();
    await page.screenshot(image('panel-web-memories'));
  } finally {
    server.kill();
  }
}

async function shootTerminal(page) {
  const tmux = (...args) => execFileSync('tmux', ['-S', path.join(home, 'tmux'), ...args], { env, encoding: 'utf8' });
  const shoot = async (name, awaited) => {
    while (!tmux('capture-pane', '-p').includes(awaited)) await sleep(200);
    await page.setContent(terminalPage(tmux('capture-pane', '-p', '-e', '-N'), 80));
    await page.locator('pre').screenshot(image(name));
  };
  tmux('new-session', '-d', '-x', '80', '-y', '24', process.execPath, thriftBin, 'panel');
  try {
    await shoot('panel-terminal', 'requests in');
    tmux('send-keys', '3');
    await shoot('panel-terminal-memories', 'delete');
    tmux('send-keys', '5', 'Enter');
    await shoot('panel-terminal-timeline', 'C compaction');
  } finally {
    tmux('send-keys', 'q');
  }
}

buildExample(home, env);
const browser = await launchChromium();
try {
  const context = await browser.newContext({ viewport: { width: 1200, height: 900 }, deviceScaleFactor: 1.5 });
  await shootWeb(await context.newPage());
  await shootTerminal(await context.newPage());
} finally {
  await browser.close();
}
