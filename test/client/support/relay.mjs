import { once } from 'node:events';
import net from 'node:net';

/** Listens at one address and passes each connection on to another. Returns the function that stops it. */
export async function startRelay(from, to) {
  const sockets = new Set();
  const server = net.createServer((near) => {
    const far = net.connect(to);
    for (const [source, target] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(source);
      source.on('error', () => target.destroy()).pipe(target);
    }
  });
  await once(server.listen(from), 'listening');
  return () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
}
