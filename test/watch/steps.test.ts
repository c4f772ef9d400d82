import { expect } from 'chai';
import { findClient } from '../../src/lib/clients/registry.js';
import { windowFor } from '../../src/lib/session/watch/context-size.js';
import { DEFAULT_STEPS, markReached, stepTokens } from '../../src/lib/session/watch/steps.js';
import { createSandbox } from '../support/sandbox.js';

const box = createSandbox();
const claudeWindow = (model, { tokens = 1000, isEstimate = false, env = {} } = {}) =>
  windowFor(
    findClient('claude-code'),
    { model, tokens, isEstimate },
    { cwd: box.project, env: { ...box.env, ...env } },
  );

describe('steps', () => {
  it('are 200k of 1M, 80k of 200k, 64k of 128k and 16k of 32k', () => {
    const steps = [1_000_000, 200_000, 128_000, 32_000].map((window) => stepTokens(window, DEFAULT_STEPS));
    expect(steps).to.deep.equal([200_000, 80_000, 64_000, 16_000]);
  });

  it('gain a mark shortly before the client compacts', () => {
    const marks = [199_999, 336_999, 337_000, 400_000].map((tokens) =>
      markReached(tokens, claudeWindow('claude-opus-5-6'), DEFAULT_STEPS),
    );
    expect(marks).to.deep.equal([0, 200_000, 337_000, 400_000]);
  });

  it('gain none where a step already falls there', () => {
    expect(markReached(159_000, { windowTokens: 200_000, compactsAtTokens: 167_000 }, DEFAULT_STEPS)).to.equal(80_000);
  });
});

describe('the window', () => {
  it('follows the model', () => {
    const standard = ['claude-opus-4-6', 'claude-3-5-haiku-20241022', 'us.anthropic.claude-sonnet-4-5-v1:0', undefined];
    const large = ['claude-opus-4-6[1m]', 'claude-sonnet-5', 'claude-haiku-5-5', 'claude-fable-5-2', 'unknown'];
    for (const model of standard) expect(claudeWindow(model).windowTokens, model).to.equal(200_000);
    for (const model of large) expect(claudeWindow(model).windowTokens, model).to.equal(1_000_000);
  });

  it("follows the client's own switch", () => {
    const env = { CLAUDE_CODE_DISABLE_1M_CONTEXT: '1' };
    expect(claudeWindow('claude-opus-5-6', { env }).windowTokens).to.equal(200_000);
  });

  it('grows when real usage exceeds it, but not on an estimate', () => {
    expect(claudeWindow('claude-opus-4-6', { tokens: 210_000 }).windowTokens).to.equal(1_000_000);
    expect(claudeWindow(undefined, { tokens: 210_000, isEstimate: true }).windowTokens).to.equal(200_000);
  });
});
