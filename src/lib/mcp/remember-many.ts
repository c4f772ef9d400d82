// Several facts in one call. The agent has just written them, so the reply does not repeat them.
import { ThriftError } from '../base/errors.js';
import type { Remembered } from '../memory/remember.js';
import { shortId } from '../memory/store/record.js';

const MAX_FACTS = 100;
const SIMILAR_SHOWN = 3;

/** A fact that is refused does not keep the others from being saved. Its place in `ids` is null. */
export function rememberMany(
  texts: readonly string[],
  save: (text: string) => Remembered,
  shown: (text: string) => string | undefined,
): string {
  if (texts.length > MAX_FACTS) {
    throw new ThriftError(
      'invalid_arguments',
      `texts has ${texts.length} facts; the limit is ${MAX_FACTS}. Send fewer.`,
    );
  }
  const refused: { index: number; reason: string }[] = [];
  const saved = texts.map((text, index) => {
    try {
      return save(text);
    } catch (error) {
      if (!(error instanceof ThriftError)) throw error;
      // The others would meet the same fault, and a lock would be waited for each time.
      if (error.code === 'locked') throw error;
      refused.push({ index, reason: error.message });
      return undefined;
    }
  });
  if (refused[0] && refused.length === texts.length) throw new ThriftError('invalid_arguments', refused[0].reason);

  const own = new Set(saved.map((record) => record?.id));
  const similar = saved.flatMap((record, index) => {
    const other = record?.similar?.find(({ id }) => !own.has(id));
    return other ? { index, id: shortId(other.id), text: shown(other.text) } : [];
  });
  return JSON.stringify({
    ids: saved.map((record) => (record ? shortId(record.id) : null)),
    refused: refused.length > 0 ? refused : undefined,
    similar: similar.length > 0 ? similar.slice(0, SIMILAR_SHOWN) : undefined,
    moreSimilar: similar.length > SIMILAR_SHOWN ? similar.length - SIMILAR_SHOWN : undefined,
  });
}
