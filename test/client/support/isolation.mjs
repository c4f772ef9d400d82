// Gives a client a network of its own, where the only thing that answers is one loopback port of ours.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { startRelay } from './relay.mjs';

const INSIDE = fileURLToPath(new URL('inside-namespace.mjs', import.meta.url));
const UNSHARE = [
  'unshare',
  '--net',
  ...(process.getuid?.() === 0 ? [] : ['--map-root-user']),
  'sh',
  '-c',
  'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"',
  'sh',
];

let offered;

export function offersNamespaces() {
  if (offered === undefined) {
    offered = spawnSync(UNSHARE[0], [...UNSHARE.slice(1), 'true']).status === 0;
    if (!offered) console.error('No network namespaces here (they need unshare and ip): clients share the network.');
  }
  return offered;
}

/** `command` as it must be started to reach `url` and nothing else. Call `release` once it has ended. */
export async function isolate(command, url) {
  const { hostname, port } = new URL(url);
  if (hostname !== '127.0.0.1') throw new Error(`A client may only be pointed at 127.0.0.1; got ${url}.`);
  if (!offersNamespaces()) return { command, release() {} };

  // A socket file crosses the namespace, so the mock and any proxy can stay in the calling process.
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'thrift-relay-'));
  const socketPath = path.join(folder, 'socket');
  const stopRelay = await startRelay({ path: socketPath }, { host: hostname, port: Number(port) });
  return {
    command: [...UNSHARE, process.execPath, INSIDE, port, socketPath, ...command],
    release() {
      stopRelay();
      fs.rmSync(folder, { recursive: true, force: true });
    },
  };
}
