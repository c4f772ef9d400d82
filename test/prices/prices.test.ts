import { expect } from 'chai';
import { costUsd, priceOf } from '../../src/lib/accounting/prices/prices.js';
import { tokenFactor } from '../../src/lib/accounting/prices/token-factor.js';

describe('prices', () => {
  it('gives all five rates of a model', () => {
    const rates = { input: 3, cacheRead: 0.3, cacheWrite5m: 3.75, cacheWrite1h: 6, output: 15 };
    expect(priceOf('claude-sonnet-4-6')).to.deep.equal(rates);
  });

  it('charges cache writes as input where the provider has no such price', () => {
    expect(priceOf('gpt-5.4-mini')).to.include({ input: 0.75, cacheWrite5m: 0.75, cacheWrite1h: 0.75 });
  });

  it('knows the newest models, however a client spells them', () => {
    for (const id of [
      'claude-opus-5-6',
      'Claude-Opus-5-6[1m]',
      'claude-opus-5-6-20261201',
      'anthropic/claude-opus-5.6',
    ]) {
      expect(priceOf(id), id).to.include({ input: 4, output: 20 });
    }
    expect(priceOf('us.anthropic.claude-haiku-4-5-20251001-v1:0')).to.include({ input: 1 });
  });

  it('uses the higher rate for a long prompt', () => {
    expect(priceOf('gpt-5.5', 272_000).input).to.equal(5);
    expect(priceOf('gpt-5.5', 272_001).input).to.equal(10);
  });

  it('prices Mythos 5.2 as Fable 5.2', () => {
    expect(priceOf('claude-mythos-5-2')).to.deep.equal(priceOf('claude-fable-5-2')).and.include({ input: 8 });
  });

  it('doubles every rate in fast mode, where that price is known', () => {
    for (const id of [
      'claude-mythos-5-2',
      'claude-fable-5-2',
      'claude-opus-5',
      'claude-opus-5-5',
      'claude-opus-5-6[1m]',
    ]) {
      expect(Object.values(priceOf(id, 0, 'fast')), id).to.deep.equal(
        Object.values(priceOf(id)).map((rate) => rate * 2),
      );
    }
    expect(priceOf('claude-opus-4-6', 0, 'fast')).to.equal(undefined);
  });

  it('does not guess', () => {
    for (const id of [
      'gpt-6.3-astra',
      'gpt-6.2-astra',
      'gpt-6.2-sol',
      'gpt-6.1-terra',
      'claude-opus-5-9',
      '<synthetic>',
      '',
      'constructor',
    ]) {
      expect(priceOf(id), id).to.equal(undefined);
    }
  });

  it('adds up a bill', () => {
    const tokens = { input: 1000, cacheRead: 100_000, cacheWrite1h: 2000, output: 500 };
    expect(costUsd(priceOf('claude-sonnet-4-6'), tokens)).to.be.closeTo(0.003 + 0.03 + 0.012 + 0.0075, 1e-12);
  });

  it("scales token counts by the model's tokenizer", () => {
    const older = ['claude-3-5-sonnet-20241022', 'claude-sonnet-4-20250514', 'claude-opus-4-6[1m]'];
    const current = ['claude-opus-4-7', 'claude-sonnet-5', 'claude-fable-5-2', 'claude'];
    expect(older.map(tokenFactor)).to.deep.equal([1.18, 1.18, 1.18]);
    expect(current.map(tokenFactor)).to.deep.equal([1.53, 1.53, 1.53, 1.53]);
    expect(tokenFactor('gpt-5.5')).to.equal(1);
  });
});
