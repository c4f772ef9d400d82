import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { JsonlStore } from '../../src/index.js';
import { createSandbox, thriftBin } from '../support/sandbox.js';
import { memoryIn } from '../support/workspace.js';

const writer = fileURLToPath(new URL('writer.mjs', import.meta.url));
const storedIds = (file) => new JsonlStore({ path: file }).list().map(({ id }) => id);
const lines = (text) => text.split('\n').slice(0, -1);

describe('an acknowledged write', () => {
  it('survives eight parallel writers, two of which also compact', async () => {
    const sandbox = createSandbox();
    const runs = await Promise.all(
      Array.from({ length: 8 }, (_, name) =>
        sandbox.run([sandbox.storePath, `${name}`, '25', name < 2 ? '6' : '0'], { bin: writer }),
      ),
    );
    expect(runs.map(({ stderr }) => stderr).join('')).to.equal('');
    const acknowledged = runs.flatMap(({ stdout }) => lines(stdout));
    expect(acknowledged).to.have.length(200);
    expect(storedIds(sandbox.storePath)).to.have.members(acknowledged);
  });

  it('survives writers that are killed at any point', async () => {
    const sandbox = createSandbox();
    const killAfter = async (delayMs) => {
      const child = sandbox.start([sandbox.storePath, `${delayMs}`, '100000', '7'], { bin: writer });
      let output = '';
      child.stdout.on('data', (chunk) => {
        output += chunk;
      });
      await once(child.stdout, 'data');
      setTimeout(() => child.kill('SIGKILL'), delayMs);
      await once(child, 'close');
      return lines(output);
    };
    const acknowledged = (await Promise.all([0, 3, 11, 29, 47, 83].map(killAfter))).flat();
    expect(storedIds(sandbox.storePath)).to.include.members(acknowledged);
  });

  it('is not swallowed by a torn last line, which compact sets aside', () => {
    const sandbox = createSandbox();
    const memory = memoryIn(sandbox);
    memory.remember('Before the crash.');
    fs.appendFileSync(sandbox.storePath, '{"op":"put","record":{"id":"half');
    expect(memory.recall(undefined).warnings.join()).to.match(/1 unreadable line.*line 2/);
    memory.remember('After the crash.');
    expect(memory.texts()).to.have.members(['Before the crash.', 'After the crash.']);

    const { setAsidePath } = memory.workspace.store.compact();
    expect(fs.readFileSync(setAsidePath, 'utf8')).to.equal('{"op":"put","record":{"id":"half\n');
    expect(memory.recall(undefined).warnings).to.be.empty;
  });

  it('is refused cleanly when the disk takes only part of it', async function () {
    if (process.platform === 'win32') this.skip();
    const sandbox = createSandbox();
    await sandbox.json(['remember', 'Written while there was room.']);
    const before = fs.readFileSync(sandbox.storePath);
    const limited = [
      '-c',
      'ulimit -f 2; exec "$@"',
      'sh',
      process.execPath,
      thriftBin,
      'remember',
      'long '.repeat(2000),
    ];
    const { status, stderr } = spawnSync('sh', limited, { cwd: sandbox.project, env: sandbox.env, encoding: 'utf8' });
    expect(status).to.equal(1);
    expect(stderr).to.match(/Cannot write .*memories\.jsonl.*Free some space/);
    expect(fs.readFileSync(sandbox.storePath)).to.deep.equal(before);
    expect(memoryIn(sandbox).texts()).to.deep.equal(['Written while there was room.']);
  });

  it('is still recalled from a read-only home, where a new one is refused', async function () {
    if (process.platform === 'win32') this.skip();
    const sandbox = createSandbox();
    await sandbox.json(['remember', 'Written while it was writable.', '--scope=org']);
    fs.rmSync(`${sandbox.storePath}.index`);
    for (const name of fs.readdirSync(sandbox.thriftHome)) fs.chmodSync(path.join(sandbox.thriftHome, name), 0o400);
    fs.chmodSync(sandbox.thriftHome, 0o500);
    // Root ignores permissions until it gives up that capability.
    const unprivileged =
      process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : ['env'];
    const run = (...args) =>
      spawnSync(unprivileged[0], [...unprivileged.slice(1), process.execPath, thriftBin, ...args], {
        cwd: sandbox.project,
        env: sandbox.env,
        encoding: 'utf8',
      });
    const [recalled, refused] = [run('recall'), run('remember', 'Too late.')];
    fs.chmodSync(sandbox.thriftHome, 0o700);
    expect(recalled.stdout).to.equal('- Written while it was writable.\n');
    expect(recalled.stderr).to.contain('The receipt was not saved');
    expect(refused.status).to.equal(1);
    expect(refused.stderr).to.match(/Cannot write .*permission denied/);
  });

  it('is seen by a running process at its next call, as is a delete', async () => {
    const sandbox = createSandbox();
    const running = memoryIn(sandbox);
    expect(running.texts()).to.be.empty;
    const { id } = await sandbox.json(['remember', 'The queue drains at midnight.']);
    expect(running.texts('queue')).to.have.length(1);
    await sandbox.json(['forget', id.slice(0, 6)]);
    expect(running.texts('queue')).to.be.empty;
  });
});
