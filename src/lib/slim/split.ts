// The bytes that a plan comes to.
import path from 'node:path';
import { ThriftError } from '../base/errors.js';
import { decodeText, encodeText, PLAIN_FORM } from '../text/encoding.js';
import type { SlimRecord } from '../topics/record.js';
import { packFingerprints } from './fingerprints.js';
import { assemble } from './layout/assemble.js';
import { exactFor } from './layout/exact.js';
import type { Site } from './layout/index-lines.js';
import type { Draft } from './planner.js';
import { decodeAsRecorded } from './state.js';
import { encodeWhole, type Whole } from './whole.js';

export interface Split {
  core: Buffer;
  topics: { path: string; bytes: Buffer }[];
  record: SlimRecord;
}

/** The core is saved as the file was. Topics are UTF-8, the only encoding that agents read. */
export function split(site: Site, { text, form, bytes }: Pick<Whole, 'text' | 'form' | 'bytes'>, draft: Draft): Split {
  const core = encodeText(draft.core, form);
  const topicForm = { ...PLAIN_FORM, newline: form.newline };
  const topics = draft.layout.topics.map((topic) => ({ path: topic.path, bytes: encodeText(topic.text, topicForm) }));

  const encoding = form.encoding.startsWith('utf') ? undefined : form.encoding;
  const coreRead = decodeAsRecorded(core, encoding);
  if (coreRead.text !== draft.core) {
    const message = `The encoding of ${site.source} is unclear, so its text could be garbled. Save it as UTF-8 first.`;
    throw new ThriftError('damaged_text', message);
  }
  const topicsRead = topics.map((topic) => ({ path: topic.path, text: decodeText(topic.bytes).text }));
  const { lines } = assemble({ source: site.source, core: coreRead.text, topics: topicsRead });
  const ending = text.slice(text.trimEnd().length).replace(/^[^\n]+/, '');
  const oddities = { encoding, ending: ending === '\n' ? undefined : ending };
  const exact = exactFor(encodeWhole(lines, coreRead, ending), bytes);
  const source = path.posix.relative(site.folder, site.source);
  return { core, topics, record: { source, fingerprints: packFingerprints(text), ...oddities, exact } };
}
