// Starting Node and loading the CLI cost several times what most commands do, so commands share a process if they can.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export interface Outcome {
  code: number | null;
  stdout: string;
  stderr: string;
}

const RESIDENT = fileURLToPath(new URL('resident.cjs', import.meta.url));
/** Thrift reads these when it needs them. Node or a package may read any other just once, as it loads. */
const READ_EACH_TIME = /^(PATH|SystemRoot|HOME|USERPROFILE|(THRIFT|CLAUDE|CODEX|GEMINI)_.*)$/;

export function outcomeOf(child, input) {
  return new Promise<Outcome>((resolve, reject) => {
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text;
      });
    }
    child.on('error', reject).on('close', (code) => resolve({ code, ...output }));
    // A command may exit without reading its input.
    child.stdin.on('error', () => {}).end(input);
  });
}

/** Its output goes to files, so that all of it is there when it reports an exit code. */
function startResident() {
  const folder = fs.mkdtempSync(path.join(process.env.THRIFT_TEST_SCRATCH ?? os.tmpdir(), 'resident-'));
  const files = ['stdout', 'stderr'].map((name) => path.join(folder, name));
  const outputs = files.map((file) => fs.openSync(file, 'a'));
  const child = spawn(process.execPath, [RESIDENT], {
    env: {},
    stdio: ['ignore', ...outputs, 'ipc'],
    serialization: 'advanced',
  });
  process.once('exit', () => child.kill());

  const run = (command) =>
    new Promise<Outcome>((resolve) => {
      const finish = (code) => {
        child.off('message', finish).off('exit', finish).unref();
        child.channel?.unref();
        const [stdout, stderr] = files.map((file) => fs.readFileSync(file, 'utf8'));
        for (const file of files) fs.truncateSync(file);
        resolve({ code, stdout, stderr });
      };
      child.on('message', finish).on('exit', finish).ref();
      child.send(command);
    });
  return { child, run };
}

let resident: ReturnType<typeof startResident> | undefined;
let running = 0;

/** Commands that overlap each get a process of their own from `start`, so that they really race. */
export async function runCommand(command: { args; cwd; env; input }, start): Promise<Outcome> {
  running++;
  try {
    await nextTurn();
    // On Windows, a test could not remove an index that an earlier command left open.
    const canShare =
      process.platform !== 'win32' && Object.keys(command.env).every((name) => READ_EACH_TIME.test(name));
    if (running > 1 || !canShare) return await outcomeOf(start(), command.input);
    if (!resident?.child.connected) resident = startResident();
    return await resident.run(command);
  } finally {
    running--;
  }
}
