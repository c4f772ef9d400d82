import { expect } from 'chai';
import { readJsonLines } from '../support/sandbox.js';
import { MIGRATION_RULE, slimmedSandbox, TRIGGERED_HANDBOOK } from './session.js';

const FACT = 'Refunds are approved by the duty manager.';

async function conversation(env = {}) {
  const box = await slimmedSandbox([FACT], { name: 'AGENTS.md', text: TRIGGERED_HANDBOOK });
  async function call(hook, fields) {
    const input = JSON.stringify({ session_id: 's1', cwd: box.project, ...fields });
    const { stdout, stderr } = await box.run([hook, '--client', 'copilot-cli'], {
      input,
      env: { COPILOT_CLI: '1', ...env },
    });
    expect(stderr).to.equal('');
    return JSON.parse(stdout || '{}').additionalContext ?? '';
  }
  return {
    start: () => call('session-context', { hook_event_name: 'SessionStart', source: 'new' }),
    prompt: () => call('prompt-context', { hook_event_name: 'UserPromptSubmit', prompt: 'add a migration' }),
    credits: () => readJsonLines(box.meterPath).filter(({ netItems }) => netItems?.slim),
  };
}

describe('Copilot CLI, which does not wait for its session hook,', () => {
  const orders = {
    before: async ({ start, prompt }) => (await start()) + (await prompt()),
    after: async ({ start, prompt }) => (await prompt()) + (await start()),
    beside: async ({ start, prompt }) => (await Promise.all([start(), prompt()])).join(''),
  };
  for (const [order, open] of Object.entries(orders)) {
    it(`gets its memories and topic once, and one credit, when that hook runs ${order} the first prompt's`, async () => {
      const session = await conversation();
      expect(await open(session))
        .to.include(FACT)
        .and.include(MIGRATION_RULE);
      expect(await session.prompt()).to.equal('');
      expect(session.credits()).to.have.length(1);
    });
  }

  it('gets no opening memories when that hook is switched off', async () => {
    const { prompt } = await conversation({ THRIFT_DISABLED_HOOKS: 'session-start' });
    expect(await prompt())
      .to.include(MIGRATION_RULE)
      .and.not.include(FACT);
  });
});
