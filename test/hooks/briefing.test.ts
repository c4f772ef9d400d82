import { expect } from 'chai';
import { sandboxWith, sessionIn } from './session.js';

const FACT = 'Coupons are cached for an hour.';
const TASK = { prompt: 'Fix the coupon cache.', subagent_type: 'qa' };
const agent = { agent_type: 'qa', agent_id: 'a1' };
const briefing = async (session) => (await session.tool('PreToolUse', 'Agent', TASK)).stdout;

describe("a sub-agent's briefing", () => {
  it("has what the session hook's own budget leaves out of the opening", async () => {
    const box = sandboxWith([FACT]);
    const [usual, tight] = [sessionIn(box), sessionIn(box)];
    await usual.start();
    await tight.start('startup', ['--budget', '5']);
    expect(await briefing(usual)).to.not.include(FACT);
    expect(await briefing(tight)).to.include(FACT);

    await usual.call('session-context', 'subagent-start', agent, ['--budget', '5']);
    expect(await briefing(usual)).to.include(FACT);
  });

  it('has what a mute of the session hook leaves out', async () => {
    const box = sandboxWith([FACT]);
    await box.json(['panel', 'mute', 'session-start']);
    expect(await briefing(sessionIn(box))).to.include(FACT);
  });
});
