import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { readHookFailures } from '../../src/lib/disk/hook-health.js';
import { hookNames, hookPayload, oclifBin } from '../support/hooks.js';
import { createSandbox, readJsonLines, repositoryRoot, writeFiles } from '../support/sandbox.js';
import { referenceTokens } from '../support/tokens.js';

const PRE_COMPACT = hookPayload('pre-compact.manual');
const failureCodes = (box) => readHookFailures(box.thriftHome).map(({ code }) => code);

describe('every hook', () => {
  for (const name of hookNames) {
    describe(name, () => {
      it('has a bundle without oclif, zod, ink or the MCP SDK', () => {
        const folder = path.join(repositoryRoot, 'dist', 'hooks');
        const parts = fs.readdirSync(folder).filter((file) => file.startsWith(`${name}.`) && file.endsWith('.source'));
        const bundle = parts.map((file) => fs.readFileSync(path.join(folder, file), 'utf8')).join('');
        expect(bundle).to.include('// src/lib/hooks/runner.ts');
        expect(bundle).to.not.match(/(node_modules\/|["'])(@oclif|zod|ink|react|@modelcontextprotocol)[/"']/);
      });

      it('answers alike through its bundle and through oclif, unknown flags or not', async () => {
        const [fast, slow] = await Promise.all(
          [undefined, oclifBin].map((bin) => {
            const box = createSandbox();
            const input = hookPayload('user-prompt-submit', { cwd: box.project });
            return box.run([name, '--no-such-flag', 'x', '--client=claude-code'], { input, bin });
          }),
        );
        expect(fast.code).to.equal(0);
        expect(slow).to.deep.equal(fast);
      });

      it('exits 0 on malformed input, and logs why', async () => {
        const box = createSandbox();
        expect(await box.run([name], { input: '{"session_id":' })).to.include({ code: 0, stdout: '' });
        expect(failureCodes(box)).to.deep.equal(['invalid_hook_input']);
      });

      it('exits 0 on empty input, and when its home is a file', async () => {
        const box = createSandbox();
        expect(await box.run([name])).to.include({ code: 0 });
        writeFiles(box.root, { file: '' });
        const input = hookPayload('user-prompt-submit', { cwd: box.project, session_id: '../x' });
        expect(await box.run([name], { input, env: { THRIFT_HOME: path.join(box.root, 'file') } })).to.include({
          code: 0,
        });
      });
    });
  }
});

describe('the hook runner', () => {
  it('uses what arrived when stdin is never closed', async () => {
    const child = createSandbox().start(['pre-compact']);
    child.stdin.write(PRE_COMPACT);
    const [[stdout], [code]] = await Promise.all([once(child.stdout, 'data'), once(child, 'exit')]);
    child.stdin.destroy();
    expect(code).to.equal(0);
    expect(String(stdout)).to.include('Keep in the summary');
  });

  it('exits 0 when the client has stopped listening', async () => {
    const child = createSandbox().start(['pre-compact', '--client']);
    child.stdout.destroy();
    child.stderr.destroy();
    child.stdin.end(PRE_COMPACT);
    expect(await once(child, 'exit')).to.deep.equal([0, null]);
  });

  it('skips input over 10 MiB and names the limit', async () => {
    const input = hookPayload('pre-compact.manual', { custom_instructions: 'x'.repeat(10 * 1024 * 1024) });
    const { code, stdout, stderr } = await createSandbox().run(['pre-compact'], { input });
    expect({ code, stdout }).to.deep.equal({ code: 0, stdout: '' });
    expect(stderr).to.include('10 MiB');
  });

  it('reads input saved as UTF-16', async () => {
    const box = createSandbox();
    await box.run(['pre-compact'], { input: Buffer.from(`\ufeff${PRE_COMPACT}\r\n`, 'utf16le') });
    expect(readJsonLines(box.meterPath)[0].contextId).to.equal(JSON.parse(PRE_COMPACT).session_id);
  });

  it('switches off the hooks that THRIFT_DISABLED_HOOKS names, and no other', async () => {
    const box = createSandbox();
    const run = (names) => box.run(['pre-compact'], { input: PRE_COMPACT, env: { THRIFT_DISABLED_HOOKS: names } });
    expect((await run('context-watch, Pre-Compact')).stdout).to.equal('');
    expect((await run('context-watch')).stdout).to.not.equal('');
  });

  it('leaves --help to oclif', async () => {
    expect((await createSandbox().run(['pre-compact', '--help'])).stdout).to.include('USAGE');
  });

  it('exits 0 and says how to build when the bundle is missing', async () => {
    const box = createSandbox();
    fs.cpSync(path.join(repositoryRoot, 'bin'), path.join(box.root, 'bin'), { recursive: true });
    const { code, stdout, stderr } = await box.run(['tool-context'], { bin: path.join(box.root, 'bin', 'thrift.cjs') });
    expect({ code, stdout }).to.deep.equal({ code: 0, stdout: '' });
    expect(stderr).to.include('npm run build');
  });
});

describe('pre-compact', () => {
  it('prints plain text and charges it to the net ledger', async () => {
    const box = createSandbox();
    const { stdout } = await box.run(['pre-compact'], { input: PRE_COMPACT });
    expect(stdout).to.match(/^Keep in the summary: decisions/);
    expect(readJsonLines(box.meterPath)[0]).to.include({ kind: 'ledger', netTokens: -referenceTokens(stdout.trim()) });
  });

  it('is silent under the kill switch, and when the controls are damaged', async () => {
    const box = createSandbox();
    for (const controls of ['{"killSwitch":true}', '{"killSw']) {
      writeFiles(box.thriftHome, { 'control.json': controls });
      expect(await box.run(['pre-compact'], { input: PRE_COMPACT })).to.include({ code: 0, stdout: '' });
    }
    expect(failureCodes(box)).to.deep.equal(['damaged_controls']);
  });
});
