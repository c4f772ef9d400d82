import { expect } from 'chai';
import { contextOf, hookPayload, oclifBin } from '../support/hooks.js';
import { readJsonLines } from '../support/sandbox.js';
import { sandboxWith, sessionIn } from './session.js';

const FACT = 'Refunds are approved by the duty manager.';

describe("a hook's name", () => {
  it('is an unknown command if it is mistyped', async () => {
    const { code, stderr } = await sandboxWith([]).run(['promt-context']);
    expect(code).to.equal(127);
    expect(stderr).to.include('Did you mean "thrift prompt-context"?').and.not.include('npm run build');
  });

  for (const [name, other] of [
    ['session-start', 'session-context'],
    ['session-context', 'session-start'],
  ]) {
    it(`may be ${name}, as a command and in every control`, async () => {
      const box = sandboxWith([FACT]);
      const speaks = async (options = {}) => (await box.run([name], options)).stdout.includes(FACT);
      expect(await Promise.all([speaks(), speaks({ bin: oclifBin })])).to.deep.equal([true, true]);
      expect(await speaks({ env: { THRIFT_DISABLED_HOOKS: name } })).to.equal(false);
      await box.json(['panel', 'mute', name]);
      expect(await speaks()).to.equal(false);
      await box.json(['panel', 'unmute', other]);
      expect(await speaks()).to.equal(true);
      await box.json(['panel', 'budget', name, '1']);
      expect(await speaks()).to.equal(false);
    });
  }
});

describe('a hook that another client has imported', () => {
  it('says and records nothing, unless it is run by hand', async () => {
    const box = sandboxWith([FACT]);
    const env = { COPILOT_CLI: '1' };
    const start = (fields) => hookPayload('session-start.startup', { cwd: box.project, ...fields });
    for (const options of [{ input: start({}), env }, { input: start({ cursor_version: '3.9.16' }) }])
      expect(await box.run(['session-context'], options)).to.include({ code: 0, stdout: '', stderr: '' });
    expect(readJsonLines(box.meterPath)).to.deep.equal([]);
    expect((await box.run(['session-context'], { env })).stdout).to.include(FACT);
  });
});

describe("Gemini CLI's opening slice", () => {
  const GEMINI = ['--client', 'gemini'];

  it('waits for the first prompt, within the budget that the session hook was given', async () => {
    const session = sessionIn(sandboxWith(['An older fact that does not fit in the budget at all. '.repeat(9), FACT]));
    expect(await session.start('startup', [...GEMINI, '--budget', '60'])).to.equal('');
    expect(await session.prompt('hello', GEMINI))
      .to.include(FACT)
      .and.not.include('older fact');
    expect(await session.prompt('Who approves refunds? The duty manager?', GEMINI)).to.equal('');
  });

  it('comes again after a compression, without what came with a prompt since', async () => {
    const session = sessionIn(sandboxWith([FACT, 'Prefer <b> to <strong> in mails.']));
    await session.start('startup', GEMINI);
    await session.prompt('hello', GEMINI);
    const kept = '<hook_context>Thrift memory:\n- Prefer &lt;b&gt; to &lt;strong&gt; in mails.</hook_context>';
    session.record(
      { type: 'user', content: [{ text: '<state_snapshot>Work.</state_snapshot>' }] },
      { type: 'user', content: [{ text: 'go on' }, { text: kept }] },
    );
    expect(await session.prompt('hello', GEMINI))
      .to.include(FACT)
      .and.not.include('mails');
    expect(await session.prompt('hello', GEMINI)).to.equal('');
  });

  it("comes with the prompt's slice, however long the two are", async () => {
    const newer = Array.from({ length: 400 }, (_, at) => `Warehouse ${at} ships on weekdays, every ${at} weeks.`);
    const refunds = Array.from(
      { length: 9 },
      (_, at) => `Refund rule ${at}: the duty manager approves refunds of kind ${at}, in writing.`,
    );
    const session = sessionIn(sandboxWith([...refunds, ...newer]));
    await session.start('startup', [...GEMINI, '--budget', '9000']);
    const prompt = { prompt: 'Which refunds does the duty manager approve?' };
    const ask = async () => contextOf(await session.call('prompt-context', 'user-prompt-submit', prompt, GEMINI)) ?? '';
    const [first, second] = [await ask(), await ask()];
    expect(first).to.include('Warehouse 399');
    expect(first.match(/Refund rule/g)).to.have.length(9);
    expect(second).to.equal('');
  });
});
