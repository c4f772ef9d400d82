import { startServer } from '../panel/serving.js';
import { FIRST_PAGE, panelOn } from '../panel/support.js';
import { launchChromium } from './chromium.mjs';

/** Gives a suite its browser, and a function that opens a view of a served panel in it. */
export function useBrowser() {
  let browser: Awaited<ReturnType<typeof launchChromium>>;
  const cleanups = [];
  before(async () => {
    browser = await launchChromium();
  });
  afterEach(() => Promise.all(cleanups.splice(0).map((cleanup) => cleanup())));
  after(() => browser?.close());

  /** @param content what the home holds, or a box that is ready. */
  return async function visit(hash, content = {}, args = []) {
    const box = content.panel ? content : panelOn(content);
    const server = await startServer(box, args);
    const page = await browser.newPage();
    cleanups.push(server.stop, () => page.close());
    const [faults, requests] = [[], []];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on('request', (request) => requests.push(request.url()));
    await page.goto(`${server.url}#${hash}`);
    const sees = (text) => page.getByText(text).filter({ visible: true }).first().waitFor();
    const button = (name) => page.getByRole('button', { name, exact: true });
    const heading = (name) => page.getByRole('heading', { name, exact: true }).waitFor();
    const stored = () => box.panel.memories(FIRST_PAGE).items;
    return { ...box, server, page, faults, requests, sees, button, heading, stored };
  };
}
