import { once } from 'node:events';

/** Starts the built `thrift panel serve` on a free port of this machine. */
export async function startServer(box, args = []) {
  const child = box.start(['panel', 'serve', '--port', '0', ...args]);
  const exited = once(child, 'close');
  const early = exited.then(() => [`it exited: ${child.stderr.read()}`]);
  const [printed] = await Promise.race([once(child.stdout, 'data'), early]);
  const url = /http\S+/.exec(printed)?.[0];
  if (!url) throw new Error(`The panel printed no address: ${printed}`);
  const stop = () => {
    child.kill();
    // A suspended process takes no other signal until it is resumed.
    if (process.platform !== 'win32') child.kill('SIGCONT');
    return exited;
  };
  return { url, stop, signal: (name) => child.kill(name) };
}
