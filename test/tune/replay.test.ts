import { expect } from 'chai';
import fc from 'fast-check';
import { billedUsd } from '../../src/lib/accounting/prices/requests.js';
import { boundsFrom, PUBLISHED } from '../../src/lib/bill/replay/assumptions.js';
import { replay } from '../../src/lib/bill/replay/replay.js';
import { courseOf } from '../../src/lib/bill/replay/steps.js';
import { createSandbox } from '../support/sandbox.js';
import { Session, withThreads } from './sessions.js';

const MODEL = 'claude-opus-5-6';
/** What `Session.autoCompact` does. */
const BARE = { ...PUBLISHED.mild, summaryTokens: 0, carriedTokens: 3000, rereadTokens: 0, extraRequests: 0 };
const billOf = ({ requests }) => requests.reduce((total, request) => total + billedUsd(request), 0);

function threadOf(write) {
  const box = createSandbox();
  write(new Session(box).typed().reply()).save();
  return withThreads(box, ([thread]) => thread);
}

describe('a replay', () => {
  it('gives the recorded bill when nothing is changed, whatever was recorded', () => {
    const tokens = fc.nat(400_000);
    const request = fc.record({
      gapMs: fc.nat(2 * 3_600_000),
      model: fc.constantFrom(MODEL, 'gpt-5.4', 'gemini-2.5-pro'),
      cacheLifetime: fc.constantFrom('5m', '1h'),
      isPrompted: fc.boolean(),
      trigger: fc.constantFrom(undefined, undefined, undefined, 'auto', 'manual'),
      billed: fc.record({
        input: tokens,
        cacheRead: tokens,
        cacheWrite5m: tokens,
        cacheWrite1h: tokens,
        output: tokens,
      }),
    });
    const property = fc.property(fc.array(request, { maxLength: 12 }), (given) => {
      let at = 0;
      const requests = given.map(({ gapMs, ...one }) => {
        at += gapMs;
        const { input, cacheRead, cacheWrite5m, cacheWrite1h } = one.billed;
        return { ...one, at, added: [], contextTokens: input + cacheRead + cacheWrite5m + cacheWrite1h };
      });
      const compactions = requests.flatMap(({ trigger }, requestIndex) => (trigger ? { trigger, requestIndex } : []));
      const thread = { requests, compactions, asides: [] };
      expect(replay(courseOf(thread), {}, PUBLISHED.harsh).usd).to.be.closeTo(billOf(thread), 1e-6);
    });
    fc.assert(property, { seed: 25, numRuns: 300 });
  });

  it('costs what the same work costs when it is really compacted earlier', () => {
    const recorded = threadOf((it) => it.work(400, { point: 367_000 }));
    const tuned = threadOf((it) => it.work(400, { point: 167_000 }));
    const { usd, moreCompactions } = replay(courseOf(recorded), { compactAt: { [MODEL]: 167_000 } }, BARE);
    expect(moreCompactions).to.equal(tuned.compactions.length - recorded.compactions.length);
    expect(usd).to.be.closeTo(billOf(tuned), 0.03 * billOf(tuned));
  });

  it('costs what the same work costs untuned, when it takes compactions out', () => {
    const tuned = threadOf((it) => it.work(400, { point: 167_000 }));
    const untuned = threadOf((it) => it.work(400, { point: 367_000 }));
    const scenario = { compactAt: { [MODEL]: 367_000 }, recordedAt: { [MODEL]: 167_000 } };
    expect(replay(courseOf(tuned), scenario, BARE).usd).to.be.closeTo(billOf(untuned), 0.05 * billOf(untuned));
  });

  it('charges each compaction its summary, new cache, reading again and extra requests', () => {
    const course = courseOf(threadOf((it) => it.work(80)));
    const usdWith = (more) => replay(course, { compactAt: { [MODEL]: 170_000 } }, { ...BARE, ...more }).usd;
    // The last request compacts, and its new context has 15,000 tokens.
    expect(usdWith({ summaryTokens: 1000 }) - usdWith({})).to.be.closeTo(0.02, 1e-6);
    expect(usdWith({ rereadTokens: 10_000 }) - usdWith({})).to.be.closeTo(0.05, 1e-6);
    expect(usdWith({ extraRequests: 1 }) - usdWith({})).to.be.closeTo(15_000 * 0.2e-6 + 150 * 20e-6, 1e-4);
  });

  it('hands off only at a typed prompt to a large context whose cache has expired', () => {
    const handoffsIn = (write) => replay(courseOf(threadOf(write)), { handsOffAfterMs: 0 }, PUBLISHED.mild).handoffs;
    expect(handoffsIn((it) => it.work(60).pause(90).typed().reply())).to.equal(1);
    expect(handoffsIn((it) => it.work(60).pause(2).typed().reply())).to.equal(0);
    expect(handoffsIn((it) => it.work(60).pause(90).reply())).to.equal(0);
    expect(handoffsIn((it) => it.work(30).pause(90).typed().reply())).to.equal(0);
  });
});

describe('the assumptions', () => {
  it("come from the user's own compactions once there are ten", () => {
    const own = Array.from({ length: 10 }, (_, at) => ({ ...BARE, rereadTokens: at === 0 ? 60_000 : 10_000 }));
    expect(boundsFrom(own.slice(1))).to.equal(PUBLISHED);
    const { mild, harsh } = boundsFrom(own);
    expect([mild.rereadTokens, harsh.rereadTokens]).to.deep.equal([15_000, 60_000]);
  });
});
