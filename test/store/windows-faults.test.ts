// What Windows does to open files, injected on any system.
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { writeAtomically } from '../../src/lib/disk/files.js';
import { hookLogFiles, logHookFailure } from '../../src/lib/disk/hook-health.js';
import { readState, stateFile, writeState } from '../../src/lib/session/state.js';
import { createSandbox, scratchFolder, thriftBin } from '../support/sandbox.js';
import { memoryIn } from '../support/workspace.js';

const { renameSync, rmSync } = fs;

function inject(name, code, times = Number.POSITIVE_INFINITY) {
  const real = fs[name];
  let left = times;
  fs[name] = (...args) => {
    if (left-- > 0) throw Object.assign(new Error(`${code}: injected`), { code });
    return real(...args);
  };
}

describe('a file that another process holds', () => {
  afterEach(() => Object.assign(fs, { renameSync, rmSync }));

  for (const code of ['EPERM', 'EBUSY']) {
    it(`is replaced once ${code} has passed`, () => {
      const folder = scratchFolder();
      const [file, state] = [path.join(folder, 'file'), stateFile(folder, 'one')];
      const [previous, current] = hookLogFiles(folder);
      fs.writeFileSync(current, '\n'.repeat(40_000));
      for (const write of [
        () => writeAtomically(file, 'new', 'private'),
        () => writeState(state, { seen: 1 }, 0),
        () => logHookFailure(folder, 'hook', new Error('fault'), 0),
      ]) {
        inject('renameSync', code, 3);
        write();
      }
      expect([fs.readFileSync(file, 'utf8'), readState(state)]).to.deep.equal(['new', { seen: 1 }]);
      expect(fs.statSync(previous).size).to.equal(40_000);
      expect(fs.readdirSync(folder)).to.have.length(4);
    });
  }

  it('stays whole, with no draft beside it, if it is never let go', () => {
    const folder = scratchFolder();
    const file = path.join(folder, 'file');
    fs.writeFileSync(file, 'old');
    inject('renameSync', 'EPERM');
    expect(() => writeAtomically(file, 'new', 'private')).to.throw(/Cannot write .*file: .*has it open/);
    expect([fs.readdirSync(folder), fs.readFileSync(file, 'utf8')]).to.deep.equal([['file'], 'old']);
  });

  it('is rebuilt in place if it is a damaged index', () => {
    const sandbox = createSandbox();
    const [running, other] = [memoryIn(sandbox), memoryIn(sandbox)];
    running.remember('Refunds need approval.');
    fs.writeFileSync(`${sandbox.storePath}.index`, 'garbled '.repeat(2000), { flag: 'r+' });
    inject('rmSync', 'EBUSY');
    for (const memory of [other, running]) {
      expect(memory.texts('refunds')).to.deep.equal(['Refunds need approval.']);
      expect(memory.workspace.store.index.fallbackReason).to.equal(undefined);
    }
  });
});

describe('a system for which libsql has no build', () => {
  const WINDOWS_ON_ARM = `
    const Module = require('node:module');
    const load = Module._load;
    Module._load = (name, ...rest) => {
      if (!name.startsWith('@libsql/')) return load(name, ...rest);
      Object.defineProperties(process, { platform: { value: 'win32' }, arch: { value: 'arm64' } });
      throw Object.assign(new Error("Cannot find module '@libsql/win32-arm64-msvc'"), { code: 'MODULE_NOT_FOUND' });
    };`;

  it('is named, with the way out, while audit works and hooks fail open', async () => {
    const sandbox = createSandbox({ 'fault.cjs': WINDOWS_ON_ARM });
    const options = { bin: thriftBin, env: { NODE_OPTIONS: '--require ./fault.cjs' } };
    for (const args of [['remember', 'A fact.'], ['recall', 'fact'], ['doctor']]) {
      const { code, stdout, stderr } = await sandbox.run(args, options);
      expect(code, args[0]).to.equal(1);
      expect(stdout + stderr)
        .to.match(/win32\s+arm64.*x64\s+build\s+of\s+Node/s)
        .and.not.include('bug');
    }
    expect((await sandbox.run(['audit'], options)).code).to.equal(0);
    const input = JSON.stringify({ session_id: 's', cwd: sandbox.project, prompt: 'Which fact is it?' });
    expect(await sandbox.run(['prompt-context'], { ...options, input })).to.include({ code: 0, stdout: '' });
  });
});
