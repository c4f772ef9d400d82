import { dayOf } from '../../conversations/days.js';
import type { MeteredProject } from '../meter/summary/queries.js';
import type { Tally } from '../meter/summary/tally.js';
import { assumedPricing, MILLION, type Pricing } from '../prices/pricing.js';
import { pricingOf } from '../prices/requests.js';
import { isSpentIn, type Spending } from './spending.js';

/** Turns what was measured, if anything was, into the pricing to use. */
export type Repricing = (measured: Pricing | undefined) => Pricing;

/** What a token in a context cost in each project, in the days on which Thrift ran there. */
export class Prices {
  private readonly known = new Map<string, Pricing>();

  constructor(
    readonly metered: readonly MeteredProject[],
    readonly spending: readonly Spending[],
    readonly since = 0,
    private readonly reprice: Repricing = (measured) => measured ?? assumedPricing(),
  ) {}

  /** For these keys of the meter's projects together. Without transcripts of their own, all projects' stand in. */
  of(keys: readonly string[]): Pricing {
    const pricing = this.known.get(keys.join()) ?? this.reprice(this.measure(keys));
    this.known.set(keys.join(), pricing);
    return pricing;
  }

  /** Each project's tokens at its own price. Null if one of those is unknown. */
  usd(tallies: ReadonlyMap<string, Tally>, tokensIn: (tally: Tally) => number): number | null {
    let usd = 0;
    for (const [key, tally] of tallies) {
      const { usdPerMillionTokens } = this.of([key]);
      if (usdPerMillionTokens === null) return null;
      usd += (tokensIn(tally) * usdPerMillionTokens) / MILLION;
    }
    return usd;
  }

  private measure(keys: readonly string[]): Pricing | undefined {
    const metered = this.metered.filter(({ key }) => keys.includes(key));
    const own = this.spending.filter((spending) => metered.some(({ ref }) => isSpentIn(spending, ref)));
    const rows = (own.length > 0 ? own : this.spending).flatMap(({ standing }) => standing);
    const firstAt = metered.length > 0 ? Math.min(...metered.map((project) => project.firstAt)) : 0;
    const firstDay = dayOf(Math.max(this.since, firstAt));
    return pricingOf(rows.filter(({ day }) => day >= firstDay)) ?? pricingOf(rows);
  }
}
