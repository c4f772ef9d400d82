import type { ChildProcess } from 'node:child_process';
import { ReadBuffer, serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import spawn from 'cross-spawn';
import type { Environment } from '../../base/values.js';

const HAS_GROUPS = process.platform !== 'win32';
/** Time to notice that its input has ended, and to clean up, as a container must. */
const GRACE_MS = 1000;

/** The SDK's own transport ends only the process that it started, and a launcher such as npx leaves the server running. */
export class ServerProcess implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  #child: ChildProcess | undefined;
  #ended: Promise<unknown> = Promise.resolve();

  constructor(private readonly launch: { command: string; args: string[]; env: Environment; cwd: string }) {}

  start(): Promise<void> {
    const { command, args, env, cwd } = this.launch;
    const child = spawn(command, args, { cwd, env, stdio: ['pipe', 'pipe', 'ignore'], detached: HAS_GROUPS });
    const buffer = new ReadBuffer();
    this.#child = child;
    this.#ended = new Promise((resolve) => child.once('close', resolve)).then(() => this.onclose?.());
    child.stdin?.on('error', () => {});
    child.stdout?.on('data', (bytes: Buffer) => {
      try {
        buffer.append(bytes);
      } catch {
        return this.kill();
      }
      for (let isDrained = false; !isDrained; ) {
        try {
          const message = buffer.readMessage();
          if (message) this.onmessage?.(message);
          else isDrained = true;
        } catch {
          // Clients pass over a banner or a log line too.
        }
      }
    });
    return new Promise((resolve, reject) => child.once('spawn', resolve).on('error', reject));
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#child?.stdin?.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    this.#child?.stdin?.end();
    await new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, GRACE_MS);
      void this.#ended.then(() => resolve(clearTimeout(timer)));
    });
    this.kill();
  }

  kill(): void {
    const child = this.#child;
    this.#child = undefined;
    child?.stdout?.destroy();
    if (!child?.pid) return;
    try {
      if (HAS_GROUPS) process.kill(-child.pid, 'SIGKILL');
      else if (child.exitCode === null) spawn.sync('taskkill', ['/pid', String(child.pid), '/t', '/f']);
    } catch {
      // It has ended already.
    }
  }
}
