// The parts of a context, each of which every request pays for again. A request only adds to a running total, and a
// part is charged what that has grown by since it came, so the work does not grow with the number of parts.
import type { Cause, Source } from '../../conversations/conversation.js';

export type Charge = (source: Source, tokens: number, usd: number) => void;

interface Share {
  /** Its tokens, divided by the scale. */
  units: number;
  /** The running totals when it was last charged. */
  paidTokens: number;
  paidUsd: number;
}

/** Below this the running totals would lose precision. */
const MIN_SCALE = 0.01;

export class Shares {
  tokens = 0;
  #shares = new Map<Source, Share>();
  /** What is left of a token that was there from the start. */
  #scale = 1;
  #unitTokens = 0;
  #unitUsd = 0;

  constructor(private readonly charge: Charge) {}

  add(source: Source, tokens: number): void {
    const share = this.#shares.get(source);
    if (share) this.#settleOne(source, share);
    const units = (share?.units ?? 0) + tokens / this.#scale;
    this.#shares.set(source, { units, paidTokens: this.#unitTokens, paidUsd: this.#unitUsd });
    this.tokens += tokens;
  }

  send(usdPerToken: number): void {
    this.#unitTokens += this.#scale;
    this.#unitUsd += this.#scale * usdPerToken;
  }

  /** Leaves that fraction of each part. */
  shrink(left: number): void {
    this.#scale *= left;
    this.tokens *= left;
    if (this.#scale >= MIN_SCALE) return;
    this.settle();
    const [shares, scale] = [this.#shares, this.#scale];
    this.#shares = new Map();
    this.#scale = 1;
    this.#unitTokens = 0;
    this.#unitUsd = 0;
    this.tokens = 0;
    // What is down to less than a token keeps only its cause.
    const nameless = new Map<Cause, Source>();
    for (const [source, { units }] of scale > 0 ? shares : []) {
      if (!nameless.has(source.cause)) nameless.set(source.cause, { cause: source.cause });
      this.add((units * scale < 1 && nameless.get(source.cause)) || source, units * scale);
    }
  }

  settle(): void {
    for (const [source, share] of this.#shares) this.#settleOne(source, share);
  }

  #settleOne(source: Source, share: Share): void {
    const { units, paidTokens, paidUsd } = share;
    this.charge(source, units * (this.#unitTokens - paidTokens), units * (this.#unitUsd - paidUsd));
    share.paidTokens = this.#unitTokens;
    share.paidUsd = this.#unitUsd;
  }
}
