/**
 * gpt-tokenizer's o200k_base ranks as a hash table that is ready the moment it is read. Loading them as
 * JavaScript takes ten times Node's own start-up and 90 MB, which a hook cannot pay on every prompt.
 *
 *     | token count | slots: rank + 1, or 0 | start of each token, then the end | the tokens' bytes |
 */
const SLOT_COUNT = 1 << 19;

export const NO_RANK = 0x7fffffff;

/** The rank of `bytes[from, to)`, or NO_RANK. */
export type RankLookup = (bytes: Uint8Array, from: number, to: number) => number;

function firstSlot(bytes: Uint8Array, from: number, to: number): number {
  let hash = 0x811c9dc5;
  for (let at = from; at < to; at++) hash = Math.imul(hash ^ (bytes[at] as number), 0x01000193);
  return (hash ^ (hash >>> 19)) & (SLOT_COUNT - 1);
}

export function packTokenRanks(ranks: readonly (string | readonly number[])[]): Buffer {
  const tokens = ranks.map((token) => (typeof token === 'string' ? Buffer.from(token) : Buffer.from(token)));
  const slots = new Uint32Array(SLOT_COUNT);
  const starts = new Uint32Array(tokens.length + 1);
  tokens.forEach((token, rank) => {
    let slot = firstSlot(token, 0, token.length);
    while (slots[slot]) slot = (slot + 1) % SLOT_COUNT;
    slots[slot] = rank + 1;
    starts[rank + 1] = (starts[rank] as number) + token.length;
  });
  const tables = [Uint32Array.of(tokens.length), slots, starts].map((table) => Buffer.from(table.buffer));
  return Buffer.concat([...tables, ...tokens]);
}

export function openTokenRanks(packed: Buffer): RankLookup {
  const tokenCount = packed.readUInt32LE(0);
  const slots = new Uint32Array(packed.buffer, packed.byteOffset + 4, SLOT_COUNT);
  const starts = new Uint32Array(packed.buffer, slots.byteOffset + slots.byteLength, tokenCount + 1);
  const tokens = new Uint8Array(packed.buffer, starts.byteOffset + starts.byteLength);

  return (bytes, from, to) => {
    for (let slot = firstSlot(bytes, from, to); slots[slot]; slot = (slot + 1) % SLOT_COUNT) {
      const rank = (slots[slot] as number) - 1;
      const start = starts[rank] as number;
      if ((starts[rank + 1] as number) - start !== to - from) continue;
      let same = 0;
      while (from + same < to && tokens[start + same] === bytes[from + same]) same++;
      if (from + same === to) return rank;
    }
    return NO_RANK;
  };
}
