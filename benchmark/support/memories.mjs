// Seeded synthetic memories that read like an engineer's notes. Words follow Zipf's law, as in real text: a few
// are in thousands of memories and most in a handful, which is what decides the cost of a search.
import fs from 'node:fs';
import path from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';

const COMMON_WORDS = `test build service request user error cache database config deploy client server token migration
  queue schema release branch invoice payment order session worker index retry timeout log metric webhook account
  customer report upload search export import email billing checkout cart refund audit permission role tenant feature
  flag endpoint handler job lock transaction replica backup secret certificate proxy gateway router template locale
  currency timezone pagination cursor batch stream socket bundle package module plugin fixture snapshot coverage linter
  container cluster volume bucket region dashboard alert incident rollback staging production sandbox ledger coupon
  shipment inventory catalog review subscription notification scheduler parser encoder validator thumbnail`.split(
  /\s+/,
);
const SYLLABLES = 'ba cor den fi gal hex ion jun ka lum mer nov or pli quo ras sen tor ul ver wex yar zen tri'.split(
  ' ',
);
const DISTINCT_WORDS = 20_000;

const NOTES = [
  'The _ _ must go through the _ _, because the _ drops any _ older than # minutes.',
  'Decided to keep _ _ in src/_/_.ts; the _ _ was too slow for _.',
  'Run `npm run _:_` before changing the _ _, or the _ _ fails.',
  'Never call _ from the _ _. Use the _ _ instead.',
  'Fixed the _ _ bug: the _ was read before the _ _ had finished. It now waits for _ and retries # times.',
  'The _ team owns _ and _. Ask them before touching the _ _.',
  'In _, every _ has a _ _ of # seconds.',
];
const PROMPTS = [
  'Why does the _ _ fail when the _ is missing?',
  'Add a _ to the _ _ and update the _ for it',
  'Can you refactor the _ _ so that _ no longer depends on the _? Keep the _ _ as it is.',
];
const START = Date.UTC(2025, 0, 1);
const SPAN_MS = 365 * 24 * 60 * 60 * 1000;

/** mulberry32: numbers in [0, 1) that depend on the seed alone. */
export function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

function wordAt(rank) {
  if (rank < COMMON_WORDS.length) return COMMON_WORDS[rank];
  let word = '';
  for (let rest = rank; rest > 0; rest = Math.floor(rest / SYLLABLES.length))
    word += SYLLABLES[rest % SYLLABLES.length];
  return word;
}

function writerFrom(random) {
  const pick = (items) => items[Math.floor(random() * items.length)];
  // A rank drawn evenly on a log scale has a probability of about 1 / rank.
  const word = () => wordAt(Math.floor(2 * (DISTINCT_WORDS / 2) ** random()) - 2);
  const fill = (templates) =>
    pick(templates).replace(/[_#]/g, (slot) => (slot === '_' ? word() : 2 + Math.floor(random() * 58)));
  return { pick, word, fill };
}

/**
 * Records as memories.jsonl holds them, oldest first.
 *
 * @param options.projects folders to spread the memories over, a tenth staying `org`. A folder is taken as the
 *   project's path, so it must be a real path. Without any, all are `org`, the one scope that 0.0.7 also recalls.
 * @param options.pinned how many are pinned.
 */
export function syntheticMemories(count, { seed = 1, projects = [], pinned = 5 } = {}) {
  const random = seededRandom(seed);
  const { pick, word, fill } = writerFrom(random);
  const digit = () => Math.floor(random() * 16).toString(16);
  const pinEvery = Math.ceil(count / pinned);
  return Array.from({ length: count }, (_, at) => {
    const text = random() < 0.25 ? `${fill(NOTES)} ${fill(NOTES)}` : fill(NOTES);
    const isShared = projects.length === 0 || random() < 0.1;
    const createdAt = START + Math.floor((at / count) * SPAN_MS);
    return {
      id: 'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, digit),
      ...(isShared ? { scope: 'org' } : { scope: 'project', project: { path: pick(projects) } }),
      text,
      tags: random() < 0.3 ? [word()] : undefined,
      pinned: pinned > 0 && at % pinEvery === 0,
      disabled: false,
      tokens: countTokens(text),
      createdAt,
      updatedAt: createdAt,
    };
  });
}

/** Prompts in the memories' words. */
export function syntheticPrompts(count, { seed = 2 } = {}) {
  const { fill } = writerFrom(seededRandom(seed));
  return Array.from({ length: count }, () => fill(PROMPTS));
}

export function writeStore(storePath, records) {
  fs.mkdirSync(path.dirname(storePath), { recursive: true });
  fs.writeFileSync(storePath, records.map((record) => `${JSON.stringify({ op: 'put', record })}\n`).join(''));
}
