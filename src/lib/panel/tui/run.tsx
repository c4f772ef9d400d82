import { render } from 'ink';
import type { Panel } from '../panel.js';
import { App } from './app.js';
import { Screen } from './screen.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Shows the panel on this process's terminal until the user leaves it. */
export async function runTui(panel: Panel): Promise<void> {
  const screen = new Screen(process.stdout);
  process.on('exit', screen.restore);
  // With `debug`, Ink writes each frame whole and leaves the painting to the stream.
  const options = { stdout: screen as unknown as NodeJS.WriteStream, debug: true, patchConsole: false };
  const { unmount, waitUntilExit } = render(<App panel={panel} hasColour={!process.env.NO_COLOR} />, options);
  const stop = (): void => unmount();
  for (const signal of SIGNALS) process.on(signal, stop);
  try {
    await waitUntilExit();
  } finally {
    screen.restore();
    panel.close();
    for (const signal of SIGNALS) process.off(signal, stop);
  }
}
