// Started by isolation.mjs as `inside-namespace.mjs PORT SOCKET COMMAND...`.
import { spawn } from 'node:child_process';
import { startRelay } from './relay.mjs';

const [port, socketPath, command, ...args] = process.argv.slice(2);
await startRelay({ host: '127.0.0.1', port: Number(port) }, { path: socketPath });
spawn(command, args, { stdio: 'inherit' }).on('exit', (code) => process.exit(code ?? 1));
