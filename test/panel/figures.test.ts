import fs from 'node:fs';
import { expect } from 'chai';
import { assumedPricing } from '../../src/lib/accounting/prices/pricing.js';
import { compact, dollars, percent } from '../../src/lib/panel/formats.js';
import { startOf } from '../../src/lib/panel/periods.js';
import { proxyVerdict } from '../../src/lib/panel/wording.js';
import { DAY, FIRST_PAGE, ledger, memory, NOON, panelOn, receipt } from './support.js';

describe("the panel's figures", () => {
  it("total 0.0.7's meter as it did, and claim no net saving for it", () => {
    expect(panelOn({ oldFiles: true }).panel.summary()).to.include({
      runs: 5,
      baselineTokens: 252,
      injectedTokens: 95,
      savedTokens: 157,
      savingsRatio: 157 / 252,
      netSavedTokens: 0,
      runsWithoutNet: 4,
      memoryCount: 9,
    });
  });

  it('count a ledger row in the net figure, but not as a run or a receipt', () => {
    const { panel } = panelOn({ rows: [receipt(), ledger(4000), ledger(-250)] });
    expect(panel.summary()).to.include({ runs: 1, netSavedTokens: 3650, creditedTokens: 4000, chargedTokens: 350 });
    expect(panel.history.receipts(FIRST_PAGE).total).to.equal(1);
  });

  it('split a row that both credits and charges into its items', () => {
    const netItems = { slim: 3000, index: -200, hook: -150, novel: -10 };
    const summary = panelOn({ rows: [receipt({ netTokens: 2640, netItems }), receipt()] }).panel.summary();
    expect(summary).to.include({ netSavedTokens: 2540, creditedTokens: 3000, chargedTokens: 460 });
    expect(summary.charges).to.include({ index: 200, hook: 150, other: 110 });
  });

  it('show a loss as a loss, in tokens and in money', () => {
    const summary = panelOn({ rows: [receipt({ netTokens: -1_000_000 })] }).panel.summary();
    expect(summary.netSavedTokens).to.equal(-1_000_000);
    expect(summary.estimatedUsd).to.be.closeTo(-(2.5 + 19 * 0.1) * 1.53, 1e-9);
  });

  it('never price an unknown model at zero', () => {
    expect(assumedPricing('no-such-model').usdPerMillionTokens).to.equal(null);
  });

  it("keep the proxy's money apart, and call a loss a loss", () => {
    const proxied = (fields) => receipt({ via: 'proxy', netTokens: undefined, ...fields });
    const rows = [proxied({ costUsd: 1, savedUsd: 0.25 }), proxied({ costUsd: 2, savedUsd: -1 }), proxied({})];
    const summary = panelOn({ rows }).panel.summary();
    expect(summary).to.include({ netSavedTokens: 0, runsWithoutNet: 0 });
    expect(proxyVerdict(summary)).to.equal(
      'A loss of about $0.75 on 2 of 3 requests that cost $3.00. That is not in the saving above.',
    );
  });

  it('pair the last full and thin outcome of each real task, across refreshes', () => {
    const run = (taskId, mode, outcome, more = {}) => receipt({ taskId, mode, outcome, ...more });
    const { panel, addRows } = panelOn({
      rows: [run('a', 'full', 'pass'), run('a', 'thin', 'fail'), run('b', 'full', 'pass'), run('c', 'thin', 'pass')],
    });
    expect(panel.summary().pairedRuns).to.deep.equal({ pairs: 1, sameOutcome: 0 });
    addRows([run('a', 'thin', 'pass'), run('b', 'thin', 'fail'), run('c', 'full', 'pass', { synthetic: true })]);
    expect(panel.summary().pairedRuns).to.deep.equal({ pairs: 2, sameOutcome: 1 });
  });

  it('go by local days, also after a change of time zone', () => {
    const [evening, lastEvening] = [Date.UTC(2026, 2, 11, 3), Date.UTC(2026, 2, 10, 3)];
    const { open } = panelOn({ rows: [ledger(1, { at: lastEvening }), ledger(20), ledger(300, { at: evening })] });
    const { TZ = 'UTC' } = process.env;
    const todayIn = (zone) => {
      process.env.TZ = zone;
      const since = startOf('today', evening);
      return [open().trend({ since }), open().agents({ since })].flat().map((each) => [each.day, each.netSavedTokens]);
    };
    try {
      expect(todayIn('UTC').flat()).to.deep.equal(['2026-03-11', 300, undefined, 300]);
      expect(todayIn('America/Los_Angeles').flat()).to.deep.equal(['2026-03-10', 320, undefined, 320]);
    } finally {
      process.env.TZ = TZ;
    }
  });

  it('chart the last 30 active days', () => {
    const rows = Array.from({ length: 40 }, (_, n) => receipt({ at: NOON - 2 * n * DAY }));
    const trend = panelOn({ rows }).panel.trend();
    expect(trend).to.have.length(30);
    expect(trend.slice(-2).map(({ day, savedTokens }) => [day, savedTokens])).to.deep.equal([
      ['2026-03-08', 900],
      ['2026-03-10', 900],
    ]);
  });

  it('list agents that have only a limit or a memory, whatever they are called', () => {
    const { panel } = panelOn({
      rows: [receipt({ agentId: '__proto__' }), ledger(500, { agentId: 'a\0b' })],
      memories: [memory(1, 'Own note', { scope: 'agent', agentId: 'writer' })],
    });
    panel.owner.setBudget('constructor', 40);
    const listed = panel
      .agents()
      .map((agent) => [agent.agentId, agent.netSavedTokens, agent.budget, agent.memoryCount]);
    expect(listed).to.deep.equal([
      ['a\0b', 500, null, 0],
      ['constructor', 0, 40, 0],
      ['writer', 0, null, 1],
      ['__proto__', -100, null, 0],
    ]);
  });

  it('name what each receipt injected, newest receipt first', () => {
    const kept = memory(1, 'Money is integer cents.');
    const rows = [
      receipt({ at: NOON + 1, memoryIds: [kept.id, 'AGENTS.md:3-9', 'gone'] }),
      receipt({ via: undefined }),
    ];
    const { items } = panelOn({ rows, memories: [kept] }).panel.history.receipts(FIRST_PAGE);
    expect(items[0].memories).to.deep.equal([
      { id: '1aaaaaaa', origin: 'store', preview: 'Money is integer cents.' },
      { id: 'AGENTS.md:3-9', origin: 'file' },
      { id: 'gone', origin: 'deleted' },
    ]);
    expect(items[1].via).to.equal('mcp');
  });

  it('still show when the control file is damaged, and say so', () => {
    const { panel, controlPath } = panelOn({ rows: [receipt()] });
    fs.writeFileSync(controlPath, '{"killSwitch": tr');
    expect(panel.summary()).to.include({ runs: 1 });
    expect(panel.summary().controlsFault).to.contain('nothing is injected');
  });

  it('are worded without flattering', () => {
    expect([0.999, 1, -0.5, -0.001].map(percent)).to.deep.equal(['99%', '100%', '-50%', '0%']);
    expect([-1234.5, 0.004, 0, null].map(dollars)).to.deep.equal(['-$1,234.50', '$0.0040', '$0.00', 'unknown']);
    expect([950, -1250, 34_000, 999_999].map(compact)).to.deep.equal(['950', '-1.3k', '34k', '1M']);
  });
});
