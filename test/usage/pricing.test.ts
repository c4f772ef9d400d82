import { expect } from 'chai';
import { createSandbox } from '../support/sandbox.js';
import { Conversation, causeOf, words } from './conversation.js';

const RULES = `the${words(2999)}`;

function withHistory() {
  const box = createSandbox({ 'CLAUDE.md': RULES });
  const opened = (talk) => talk.attach({ type: 'instructions', files: [{ content: RULES }] }, RULES).reply();
  opened(new Conversation(box)).reply().pause(30).reply().reply().save();
  opened(new Conversation(box).pause(3 * 24 * 60))
    .reply()
    .save('b');
  return box;
}

describe('the one way of pricing', () => {
  it('has the audit and the panel assume the same without a history', async () => {
    const box = createSandbox({ 'CLAUDE.md': RULES });
    const [audit, panel] = [await box.json(['audit']), await box.json(['panel', 'summary'])];
    expect(audit.pricing).to.deep.equal(panel.pricing).and.include({ basis: 'assumed' });
    expect(audit.projection.pricePerMTok).to.equal(panel.pricing.usdPerMillionTokens);
  });

  it('has the audit, usage and the panel agree once there is one', async () => {
    const box = withHistory();
    const [audit, usage] = [await box.json(['audit']), await box.json(['usage'])];
    const monthlyUsd = (causeOf(usage, 'instructions').usd / 4) * 30;
    expect(audit.pricing).to.include({ basis: 'history', model: 'gpt-5.4', requestsPerContext: 3 });
    expect(audit.projection.sessionsPerDay).to.equal(0.5);
    expect(audit.projection.monthlyCostUsd).to.be.closeTo(monthlyUsd, 1e-6);
    expect((await box.json(['audit', '--history'])).history.monthlyCostUsd).to.be.closeTo(monthlyUsd, 1e-6);
    expect((await box.json(['panel', 'summary'])).pricing).to.deep.equal(audit.pricing);
  });

  it('takes the pace of a long history from all of it, and the price from its latest part', async () => {
    const box = createSandbox({ 'CLAUDE.md': RULES });
    for (let day = 0; day < 8; day += 2)
      new Conversation(box)
        .pause(day * 24 * 60)
        .reply()
        .record({ type: 'progress', data: 'x'.repeat(3e6) })
        .save(`s${day}`);
    const { projection, pricing } = await box.json(['audit']);
    expect([projection.sessionsPerDay, pricing.usdPerMillionTokens]).to.deep.equal([4 / 7, 2.5]);
  });

  it('lets each flag beat the history', async () => {
    const box = withHistory();
    const { projection } = await box.json(['audit', '--sessions=4', '--price-per-mtok=15']);
    expect(projection.monthlyCostUsd).to.be.closeTo((3000 * 120 * 15) / 1e6, 1e-9);
    const { pricing } = await box.json(['panel', 'summary', '--model=gpt-5.5']);
    expect(pricing).to.include({ basis: 'assumed', model: 'gpt-5.5', requestsPerContext: 3 });
  });
});
