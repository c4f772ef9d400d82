// The user's messages within a budget: long ones lose their middle first, and then the older ones are left out.
import { sum } from '../../base/values.js';
import { plural } from '../../text/display.js';
import { maskSecrets } from '../../text/secrets.js';
import { countTokens } from '../../text/tokens.js';
import type { LastTurn, Message } from './dialogue.js';
import { cutMiddle, quoteMessage, SHORT_CHARACTERS } from './quote.js';

const MIN_CHARACTERS = 100;
/** The request in hand needs more of its text than one that is done. */
const NEWEST_WEIGHT = 3;
/** No text has more characters to the token, so nothing longer is worth counting. */
export const MAX_CHARACTERS_PER_TOKEN = 12;
/** The tags around an empty message. */
const MIN_MESSAGE_TOKENS = 6;

export const HOW_TO_FIND = "Thrift's recall with earlier: true, or `thrift recall WORDS --earlier`";

/** For a context that may be another provider's. Each text is first cut to what the budget could hold. */
export function withoutSecrets(message: Message, budgetTokens: number): Message {
  const clean = (text: string): string => maskSecrets(cutMiddle(text, budgetTokens * MAX_CHARACTERS_PER_TOKEN));
  return { ...message, text: clean(message.text), question: message.question && clean(message.question) };
}

export interface Fitted {
  /** What stands for each message. The first of those left out has a note on them all, and the others nothing. */
  quotes: Map<Message, string>;
  keptCount: number;
  tokens: number;
}

/** The highest whole number from `low` to `high` that passes, or `low`. */
function highest(low: number, high: number, passes: (value: number) => boolean): number {
  if (high <= low || passes(high)) return Math.max(low, high);
  let [good, bad] = [low, high];
  while (bad - good > 1 + good / 50) {
    const middle = Math.floor((good + bad) / 2);
    if (passes(middle)) good = middle;
    else bad = middle;
  }
  return good;
}

function quoteAll(messages: readonly Message[], turn: LastTurn, characters: number, newestCount: number): Fitted {
  const leftOut = Math.max(0, messages.length - 1 - newestCount);
  const quotes = new Map<Message, string>();
  messages.forEach((message, at) => {
    if (at === 1 && leftOut > 0)
      quotes.set(message, `[${plural(leftOut, 'message')} left out here. Find them with ${HOW_TO_FIND}.]`);
    if (at >= 1 && at <= leftOut) return;
    const isInHand = turn.messages.includes(message) && message.how !== 'answer';
    const weight = isInHand || at === messages.length - 1 ? NEWEST_WEIGHT : 1;
    quotes.set(message, quoteMessage(message, characters * weight, isInHand ? turn.state : ''));
  });
  const tokens = sum(quotes.values(), (quote) => countTokens(`${quote}\n`));
  return { quotes, keptCount: messages.length - leftOut, tokens };
}

/** @param maxCharacters of one message, however much room there is. */
export function fitMessages(
  messages: readonly Message[],
  turn: LastTurn,
  budgetTokens: number,
  maxCharacters = budgetTokens * MAX_CHARACTERS_PER_TOKEN,
): Fitted {
  const fitted = (characters: number, newestCount: number): Fitted => quoteAll(messages, turn, characters, newestCount);
  const mostThatCouldFit = Math.min(messages.length - 1, Math.floor(budgetTokens / MIN_MESSAGE_TOKENS));
  const newestCount = highest(
    Math.min(1, messages.length - 1),
    mostThatCouldFit,
    (count) => fitted(MIN_CHARACTERS, count).tokens <= budgetTokens,
  );
  const length = SHORT_CHARACTERS + sum(messages, ({ text }) => text.length);
  const characters = highest(MIN_CHARACTERS, Math.min(maxCharacters, length), (tried) => {
    const least = sum(messages.slice(-newestCount), ({ text }) => Math.min(text.length, tried));
    return least <= budgetTokens * MAX_CHARACTERS_PER_TOKEN && fitted(tried, newestCount).tokens <= budgetTokens;
  });
  const best = fitted(characters, newestCount);
  return best.tokens <= budgetTokens ? best : lastResort(messages, turn, budgetTokens);
}

/** A budget too small for the first and the newest message gets what fits of the newest. */
function lastResort(messages: readonly Message[], turn: LastTurn, budgetTokens: number): Fitted {
  const newest = messages.at(-1);
  for (let characters = SHORT_CHARACTERS / 2; newest && characters > 20; characters /= 2) {
    const text = cutMiddle(newest.text, characters);
    const note = messages.length > 1 ? `[${plural(messages.length - 1, 'earlier message')} left out.]\n` : '';
    const quote =
      note + quoteMessage({ ...newest, text }, characters, turn.messages.includes(newest) ? turn.state : '');
    const tokens = countTokens(`${quote}\n`);
    if (tokens <= budgetTokens) return { quotes: new Map([[newest, quote]]), keptCount: 1, tokens };
  }
  return { quotes: new Map(), keptCount: 0, tokens: 0 };
}
