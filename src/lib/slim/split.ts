import { ThriftError } from '../base/errors.js';
import { decodeText, encodeText, PLAIN_FORM } from '../text/encoding.js';
import type { SlimRecord } from '../topics/record.js';
import { recordOrigins } from './origins.js';
import { joinLines, type SlimPlan } from './plan.js';
import { restore } from './restore.js';

/** The bytes that a plan comes to. */
export interface Split {
  core: Buffer;
  topics: { path: string; bytes: Buffer }[];
  record: SlimRecord;
}

/** The core is saved as the file was. Topics are UTF-8, the only encoding that agents read. */
export function split(source: string, whole: Buffer, plan: SlimPlan): Split {
  const decoded = decodeText(whole);
  const core = encodeText(joinLines(plan.coreLines), decoded.form);
  const texts = plan.parts.slice(1).map(({ path, lines }) => ({ path, text: joinLines(lines) }));
  const topicForm = { ...PLAIN_FORM, newline: decoded.form.newline };
  const topics = texts.map(({ path, text }) => ({ path, bytes: encodeText(text, topicForm) }));
  const origins = recordOrigins(whole, decoded, plan.parts);

  const readBack = topics.map(({ path, bytes }) => ({ path, text: decodeText(bytes).text }));
  if (!restore({ source, core: decodeText(core), topics: readBack, origins }).bytes.equals(whole)) {
    throw new ThriftError(
      'slim_not_reversible',
      `${source} was left alone, because --undo could not bring it back byte for byte. ` +
        'Its encoding is probably mixed or damaged. Save it as UTF-8 and try again.',
    );
  }
  const recorded = plan.topics.map((topic, at) => ({ ...topic, characters: texts[at]?.text.length ?? 0 }));
  const { movedTokens, indexTokens } = plan;
  return { core, topics, record: { source, movedTokens, indexTokens, topics: recorded, origins } };
}
