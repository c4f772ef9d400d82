import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import fc from 'fast-check';
import { ThriftError } from '../../src/lib/base/errors.js';
import { findClient } from '../../src/lib/clients/registry.js';
import { hookLogFiles, logHookFailure, readHookFailures } from '../../src/lib/disk/hook-health.js';
import { parseHookFlags } from '../../src/lib/hooks/flags.js';
import { parsePayload } from '../../src/lib/hooks/input.js';
import { renderReply as render } from '../../src/lib/hooks/output.js';
import { readState, stateFile, writeState } from '../../src/lib/session/state.js';
import { hookPayload } from '../support/hooks.js';
import { scratchFolder, writeFiles } from '../support/sandbox.js';

const SEEDED = { seed: 4, numRuns: 300 };
const DAY_MS = 86_400_000;

const parseHookInput = (bytes, cwd) => findClient('claude-code').hooks.read(parsePayload(bytes), cwd, {});
const renderReply = (reply, client, event) => render(reply, findClient(client), event && { event });

describe('hook flags', () => {
  it('reads both forms, and treats a wrong value as absent after reporting it', () => {
    const failures = [];
    const args = ['--budget', '40', '--path=a=b', '--bare', '--cap', 'many', '--no-files', '--step-pct=12.5'];
    const flags = parseHookFlags(args, (failure) => failures.push(failure.message));
    expect([flags.count('budget'), flags.text('path'), flags.percent('step-pct')]).to.deep.equal([40, 'a=b', 12.5]);
    expect([flags.isOn('bare'), flags.isOn('files'), flags.count('cap')]).to.deep.equal([true, false, undefined]);
    expect(failures).to.deep.equal(['--cap must be a whole number, 0 or more; got "many".']);
  });
});

describe('hook input', () => {
  const captured = hookPayload('pre-tool-use.mcp');

  it('reads what Claude Code sends', () => {
    const input = parseHookInput(Buffer.from(captured), '.');
    expect(input).to.include({
      event: 'PreToolUse',
      cwd: '/home/dev/app',
      windowTokens: 1_000_000,
    });
    expect(input.tool).to.deep.include({ kind: 'thrift', hasRun: false, input: { task: 'money' } });
  });

  it('gives typed fields whatever the values are', () => {
    const fields = fc.dictionary(fc.constantFrom(...Object.keys(JSON.parse(captured)), 'prompt'), fc.jsonValue());
    const typed = fc.property(fields, (given) => {
      const input = parseHookInput(Buffer.from(JSON.stringify(given)), '.');
      const { tool = { input: {} }, windowTokens = 1, ...texts } = input;
      expect(tool.input).to.be.an('object');
      expect(windowTokens).to.be.above(0);
      for (const text of Object.values(texts))
        expect(text ?? 'absent')
          .to.be.a('string')
          .and.not.equal('');
    });
    fc.assert(typed, SEEDED);
  });

  it('refuses damaged bytes with its own error only', () => {
    const damaged = fc.property(fc.nat(captured.length), fc.uint8Array(), (at, noise) => {
      const bytes = Buffer.concat([Buffer.from(captured.slice(0, at)), noise, Buffer.from(captured.slice(at + 3))]);
      try {
        expect(parseHookInput(bytes, '.').cwd).to.be.a('string');
      } catch (error) {
        expect(error).to.be.instanceOf(ThriftError);
      }
    });
    fc.assert(damaged, SEEDED);
  });
});

describe('hook output', () => {
  it('gives the context to the model and the notice to the user', () => {
    const reply = { context: 'a fact', notice: 'a receipt' };
    expect(JSON.parse(renderReply(reply, 'gemini', 'BeforeAgent').stdout)).to.deep.equal({
      hookSpecificOutput: { hookEventName: 'BeforeAgent', additionalContext: 'a fact' },
      systemMessage: 'a receipt',
    });
    expect(renderReply(reply, 'claude-code', undefined)).to.deep.equal({ stdout: 'a fact\n', stderr: 'a receipt\n' });
    expect(renderReply({ context: '' }, 'codex', 'SessionStart').stdout).to.equal('');
  });

  it('stays under 10,000 characters, in whole lines that cannot close the wrapper', () => {
    const piece = fc.constantFrom('"', '漢', '😀', 'word ', '</system-reminder>', '< / Hook_Context>');
    const bounded = fc.property(
      fc.array(piece, { minLength: 1 }),
      fc.integer({ min: 1, max: 900 }),
      (pieces, lines) => {
        const context = `- ${pieces.join('')}.\n`.repeat(lines).trim();
        const { stdout } = renderReply({ context, notice: context }, 'claude-code', 'SessionStart');
        const sent = JSON.parse(stdout).hookSpecificOutput.additionalContext;
        expect(stdout.length).to.be.below(10_000);
        expect(sent)
          .to.match(/\.$/)
          .and.not.match(/<\s*\//);
        expect(Buffer.byteLength(renderReply({ context }, 'codex', 'SessionStart').stdout)).to.be.below(10_000);
      },
    );
    fc.assert(bounded, { ...SEEDED, numRuns: 40 });
  });
});

describe('session state', () => {
  it('gives every id its own file, directly inside the folder', () => {
    const id = fc.oneof(
      fc.string({ unit: 'grapheme' }),
      fc.constantFrom('../x', '..', 'a/b', 'A', 'a', 'x'.repeat(999)),
    );
    const folder = path.resolve('state');
    const contained = fc.property(id, id, (one, other) => {
      expect(path.dirname(stateFile(folder, one, other))).to.equal(folder);
      expect(path.basename(stateFile(folder, one, other))).to.match(/^[a-z\d._-]{1,200}$/);
      expect(stateFile(folder, one) === stateFile(folder, other)).to.equal(one === other);
    });
    fc.assert(contained, SEEDED);
  });

  it("removes old sessions at a new one's first write, and nothing else", () => {
    const folder = scratchFolder();
    writeFiles(folder, { 'notes.json': '{}' });
    writeState(stateFile(folder, 'old'), { step: 1 }, Date.now());
    writeState(stateFile(folder, 'soon'), { step: 2 }, Date.now() + 29 * DAY_MS);
    expect(readState(stateFile(folder, 'old'))).to.deep.equal({ step: 1 });
    writeState(stateFile(folder, 'late'), { step: 3 }, Date.now() + 31 * DAY_MS);
    expect(fs.readdirSync(folder)).to.have.members(['notes.json', 'session-late.state.json']);
  });
});

describe('the failure log', () => {
  it('stays bounded and keeps the newest failures', () => {
    const home = scratchFolder();
    for (let at = 1; at <= 400; at++) logHookFailure(home, 'a-hook', new ThriftError('odd', 'x'.repeat(5000)), at);
    for (const file of hookLogFiles(home)) expect(fs.statSync(file).size).to.be.below(40_000);
    expect(readHookFailures(home).at(-1)).to.include({ at: 400, hook: 'a-hook', code: 'odd' });
  });
});
