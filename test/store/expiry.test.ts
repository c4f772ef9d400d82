import { expect } from 'chai';
import fc from 'fast-check';
import { JsonlStore, ScopedRetriever, ThriftMcpServer } from '../../src/index.js';
import { DAY_MS, requireTime } from '../../src/lib/base/time.js';
import { lineFingerprints } from '../../src/lib/memory/recall/held.js';
import { countTokens } from '../../src/lib/text/tokens.js';
import { sandboxWith, sessionIn } from '../hooks/session.js';
import { closeMcpClients, connectMcp } from '../support/mcp.js';
import { createSandbox } from '../support/sandbox.js';
import { memoryIn } from '../support/workspace.js';

const NOW = Date.UTC(2026, 5, 1);
const daysAgo = (days) => Date.now() - days * DAY_MS;

describe('a typed time', () => {
  it('is a duration or a date', () => {
    const msUntil = (text) => requireTime('It', text, 'after', NOW) - NOW;
    expect(['90s', '30m', '12H', '7d', ' 2 weeks', '1.5h'].map(msUntil)).to.deep.equal(
      [90, 1800, 43_200, 604_800, 1_209_600, 5400].map((seconds) => seconds * 1000),
    );
    expect(msUntil('2026-06-02T00:00Z')).to.equal(DAY_MS);
    expect(msUntil('2026-07-01') + NOW).to.equal(new Date(2026, 6, 1).getTime());
  });

  it('is refused where it could mean two things, or nothing', () => {
    for (const text of [
      '7',
      '6M',
      '-1d',
      '',
      'soon',
      '01/02/2027',
      '2027-02-30',
      '2027-01-01T25:00',
      '999999999y',
      7,
    ]) {
      expect(() => requireTime('It', text, 'after', NOW), String(text)).to.throw(/must be a duration/);
    }
  });
});

describe('expiry', () => {
  after(closeMcpClients);

  it('leaves exactly the unexpired in recall and in the baseline, wherever the clock goes', () => {
    const days = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1, maxLength: 8 });
    const property = fc.property(days, days, (lives, visits) => {
      const store = new JsonlStore();
      const records = lives.map((life, at) =>
        store.add({ scope: 'org', text: `Fact ${at}`, expires: `${life}d` }, NOW),
      );
      for (const day of visits) {
        const { memories, baselineTokens } = new ThriftMcpServer({ store }).recall({}, NOW + day * DAY_MS);
        const live = records.filter((_, at) => lives[at] > day);
        expect(memories.map(({ id }) => id)).to.have.members(live.map(({ id }) => id));
        expect(baselineTokens).to.equal(live.reduce((total, { tokens }) => total + tokens, 0));
      }
    });
    fc.assert(property, { seed: 17, numRuns: 20 });
  });

  it('holds in a hook that has more due than it takes out of the index at once', () => {
    const memories = Array.from({ length: 450 }, (_, at) => ({
      text: `Outage ${at}`,
      expiresAt: daysAgo(-1),
      pinned: true,
    }));
    const memory = memoryIn(sandboxWith(memories));
    expect(memory.texts('outage')).not.to.be.empty;
    memory.workspace.now = () => daysAgo(-2);
    expect(memory.texts('outage', { indexingDeadline: { hasPassed: () => false } })).to.be.empty;
  });

  it('is listed, and lifted by keeping the memory or by saying it again', async () => {
    const box = sandboxWith(['Staging is down.', 'The VPN is slow.'].map((text) => ({ text, expiresAt: daysAgo(1) })));
    expect((await box.json(['recall'])).memories).to.be.empty;
    const { findings } = await box.json(['review', '--kind=expired']);
    expect(findings).to.have.length(2);
    await box.json(['review', '--keep', findings[0].memories[0].id.slice(0, 8)]);
    expect(await box.json(['remember', 'The VPN is slow.'])).to.include({ revived: true });
    expect((await box.json(['recall'])).memories).to.have.length(2);
  });

  it('is set from the shell and over MCP, moved or lifted by a repeat, and never in the past', async () => {
    const box = createSandbox();
    const first = await box.json(['remember', 'Staging is down.', '--expires=7d']);
    expect(first.expiresAt - first.createdAt).to.equal(7 * DAY_MS);
    const mcp = await connectMcp(box);
    const repeat = async (expires) => (await mcp.json('remember', { text: 'Staging is down.', expires })).expiresAt;
    expect(await repeat(undefined)).to.equal(first.expiresAt);
    expect(await repeat('2w')).to.be.above(first.expiresAt);
    expect(await repeat('never')).to.equal(undefined);
    expect((await mcp.call('remember', { text: 'Late.', expires: '2020-01-01' })).text).to.include('has passed');
  });

  it('takes a memory out of an export that holds it, and a revival puts it back', async () => {
    const box = createSandbox();
    const { id } = await box.json(['remember', 'Staging is down.', '--expires=7d']);
    const exported = async () => (await box.json(['export', '.thrift/memories.md'])).memories;
    expect(await exported()).to.equal(1);
    memoryIn(box).workspace.store.update(id, () => ({ expiresAt: daysAgo(1) }), Date.now());
    expect(await exported()).to.equal(0);
    expect((await box.json(['export', '--format=jsonl'])).text).not.to.include('Staging');
    await box.json(['review', '--keep', id]);
    expect(await exported()).to.equal(1);
  });

  it("ends a teammate's copy too, without another export", async () => {
    const mine = createSandbox();
    await mine.json(['remember', 'Staging is down.', '--expires=7d']);
    const theirs = memoryIn(createSandbox({ '.thrift/memories.md': (await mine.json(['export'])).text }));
    expect(theirs.texts('staging')).to.have.length(1);
    theirs.workspace.now = () => daysAgo(-8);
    expect(theirs.texts('staging')).to.be.empty;
  });
});

describe('age', () => {
  after(closeMcpClients);
  const aged = (days, text) => ({ text, createdAt: daysAgo(days), updatedAt: daysAgo(days) });

  it('reaches the model after 30 days, through hooks and MCP, beside the unchanged text', async () => {
    const box = sandboxWith([aged(900, 'Ancient.'), aged(426, 'Old.'), aged(31, 'Ageing.'), aged(29, 'Fresh.')]);
    expect(await sessionIn(box).start()).to.include(
      '- Fresh.\n- Ageing. (31 days old)\n- Old. (14 months old)\n- Ancient. (2 years old)\n',
    );
    const { memories } = await (await connectMcp(box)).json('recall');
    expect(memories[0]).to.have.keys('id', 'text');
    expect(memories[2]).to.include({ text: 'Old.', age: '14 months' });
  });

  it('counts against the budget, and does not hide that a context holds the text', () => {
    const memory = memoryIn(sandboxWith(Array.from({ length: 30 }, (_, at) => aged(400, `Fact number ${at}.`))));
    for (let budgetTokens = 1; budgetTokens < 120; budgetTokens += 7) {
      expect(countTokens(memory.recall(undefined, { budgetTokens }).text)).to.be.at.most(budgetTokens);
    }
    const alreadyHeld = new Set(lineFingerprints(memory.recall(undefined).text));
    expect(memory.texts(undefined, { alreadyHeld })).to.be.empty;
  });

  it('starts again with an edit or a repeat, but not with a pin', () => {
    const store = new JsonlStore();
    const [pinned, edited] = ['Pinned.', 'Edited.', 'Repeated.'].map((text) =>
      store.add({ scope: 'org', text }, daysAgo(100)),
    );
    store.update(pinned.id, { pinned: true });
    store.update(edited.id, { text: 'Rewritten.' });
    new ThriftMcpServer({ store }).remember({ text: 'Repeated.' });
    const { memories } = new ScopedRetriever().recall(store, {});
    expect(memories.filter(({ age }) => age).map(({ text }) => text)).to.deep.equal(['Pinned.']);
  });
});
