// Divides each request's prompt among what put it there. The provider's counts are the truth: texts only say how
// to share out what the prompt grew by, and growth that no text accounts for is `other`.
import { sum } from '../../base/values.js';
import type { Cause } from './report.js';
import type { Addition, Source } from './sources.js';

export interface Share {
  source: Source;
  /** In the latest request. */
  tokens: number;
  /** Those of them that no earlier request carried. */
  newTokens: number;
}

/** How far a text's real size may lie from its estimate before the difference is taken for something else. */
const TOLERANCE = { least: 0.4, most: 1.6 };
const WRAPPER_TOKENS = 40;
/** The most of an opening request that is taken for a system prompt which the transcript does not record. */
const MAX_UNRECORDED_SYSTEM_TOKENS = 40_000;
const STANDING: readonly Cause[] = ['system', 'instructions', 'skills', 'mcp'];

export class Context {
  readonly shares = new Map<string, Share>();
  promptTokens = 0;
  /** The size of its first request. */
  openingTokens = 0;
  #waiting: Addition[] = [];
  #replyTokens = 0;
  #hasSystem = false;
  /** The model's tokens for each o200k_base token, as the opening request shows it. */
  #factor = 1;
  #standing: Share[] = [];

  add(addition: Addition, isSystemPrompt: boolean): void {
    this.#waiting.push(addition);
    this.#hasSystem ||= isSystemPrompt;
  }

  compact(): void {
    this.shares.clear();
    [this.promptTokens, this.#replyTokens, this.#hasSystem, this.#waiting] = [0, 0, false, []];
  }

  /** Afterwards the shares add up to `promptTokens`. */
  send(promptTokens: number, outputTokens: number, assumedFactor: number): void {
    for (const share of this.shares.values()) share.newTokens = 0;
    if (this.promptTokens === 0) this.#open(promptTokens, assumedFactor);
    else this.#grow(promptTokens - this.promptTokens);
    [this.promptTokens, this.#replyTokens, this.#waiting] = [promptTokens, outputTokens, []];
  }

  #put({ cause, name, file, command }: Source, tokens: number): void {
    if (tokens <= 0) return;
    const key = `${cause}\n${name}\n${file}\n${command}`;
    const share = this.shares.get(key) ?? { source: { cause, name, file, command }, tokens: 0, newTokens: 0 };
    share.tokens += tokens;
    share.newTokens += tokens;
    this.shares.set(key, share);
  }

  #open(promptTokens: number, assumedFactor: number): void {
    // What a client does not record again after a compaction is still there.
    const isRecorded = (cause: Cause): boolean =>
      cause === 'system' ? this.#hasSystem : this.#waiting.some((it) => it.source.cause === cause);
    const kept = this.#standing.filter(({ source }) => !isRecorded(source.cause));
    const keptTokens = sum(kept, ({ tokens }) => tokens);
    const estimate = sum(this.#waiting, (it) => it.estimate);
    const room = Math.max(0, promptTokens - keptTokens);
    const fitted = Math.min(room / (estimate || 1), assumedFactor * (this.#hasSystem ? TOLERANCE.most : 1));
    this.#factor = fitted < TOLERANCE.least ? assumedFactor : fitted;

    for (const { source, tokens } of kept) this.#put(source, tokens * Math.min(1, promptTokens / keptTokens));
    for (const addition of this.#waiting) this.#put(addition.source, addition.estimate * fitted);
    const rest = room - estimate * fitted;
    const system = this.#hasSystem || this.openingTokens > 0 ? 0 : Math.min(rest, MAX_UNRECORDED_SYSTEM_TOKENS);
    this.#put({ cause: 'system' }, system);
    this.#put({ cause: 'other' }, rest - system);

    if (this.openingTokens === 0)
      this.#standing = [...this.shares.values()]
        .filter(({ source }) => STANDING.includes(source.cause))
        .map((it) => ({ ...it }));
    this.openingTokens = promptTokens;
  }

  #grow(growth: number): void {
    const estimate = sum(this.#waiting, (it) => it.estimate) * this.#factor;
    const hasLostText = growth < estimate * TOLERANCE.least;
    const fit = hasLostText ? 1 : Math.min(1, growth / (estimate + this.#replyTokens || 1));
    const reply = this.#replyTokens * fit;
    const most = estimate * TOLERANCE.most + this.#waiting.length * WRAPPER_TOKENS;
    const added = hasLostText || estimate === 0 ? estimate : Math.min(growth - reply, most);

    this.#put({ cause: 'output' }, reply);
    for (const addition of added > 0 ? this.#waiting : [])
      this.#put(addition.source, (addition.estimate * this.#factor * added) / estimate);
    const rest = growth - reply - added;
    if (hasLostText) this.#lose(-rest);
    else this.#put({ cause: 'other' }, rest);
  }

  /** The client cleared old results or thinking, or the user went back. Which part went is not recorded. */
  #lose(lostTokens: number): void {
    const all = [...this.shares.values()];
    const conversation = all.filter(({ source }) => !STANDING.includes(source.cause));
    const losers = sum(conversation, ({ tokens }) => tokens) > lostTokens ? conversation : all;
    const left = Math.max(0, 1 - lostTokens / sum(losers, ({ tokens }) => tokens));
    for (const share of losers) [share.tokens, share.newTokens] = [share.tokens * left, share.newTokens * left];
  }
}
