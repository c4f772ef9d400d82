// Reads a conversation's dialogue from the client's transcript, which is the only copy of it.
import type { Site } from '../../clients/client.js';
import { recordsOf } from '../sessions.js';
import {
  type Detail,
  type Dialogue,
  DialogueBuilder,
  type Entry,
  entriesOf,
  isRequest,
  timeOfEntry,
} from './dialogue.js';
import { baseFile, isSameSession, projectSources, type Source } from './find.js';
import type { Link } from './quote.js';

/** How many conversations back a chain of handoffs or forks is followed. */
const MAX_DEPTH = 8;

export interface Reading extends Detail {
  site: Site;
  /** For the same result at a later time, when the transcript has grown. */
  untilBytes?: number;
}

/** Returns the folder that the conversation was started in. */
function readInto(builder: DialogueBuilder, source: Source, reading: Reading, depth = 0): string | undefined {
  const { client, path } = source;
  const [parser, saidIn] = [client.history.contents.open(), client.said.open()];
  let folder: string | undefined;
  const withoutBulk = (line: Buffer): string | undefined => (client.said.isBulk?.(line) ? '' : undefined);
  for (const { record, endBytes } of recordsOf(path, 0, reading.excerptOf ? undefined : withoutBulk)) {
    if (endBytes > (reading.untilBytes ?? Infinity)) break;
    if (!record) continue;
    const events = parser.eventsOf(record);
    if (events.some((event) => event.kind === 'skipped' && event.why === 'repeated')) continue;
    for (const event of events) {
      if (event.kind !== 'start') continue;
      folder = event.folder;
      const base = event.base && depth < MAX_DEPTH && baseFile(reading.site, source, event.base.id);
      if (base)
        readInto(builder, { ...source, path: base }, { ...reading, untilBytes: event.base?.endBytes }, depth + 1);
    }
    for (const said of saidIn(record)) builder.say(said);
    for (const event of events) builder.note(event);
  }
  return folder;
}

/** One transcript, without the conversations that were handed to it. Throws if the file cannot be read. */
export function readOwnDialogue(source: Source, reading: Reading): Dialogue {
  const builder = new DialogueBuilder(reading);
  const folder = readInto(builder, source, reading);
  return { client: source.client.id, sessionId: source.sessionId, folder, entries: builder.entries };
}

export const hasDialogue = ({ entries }: Dialogue): boolean =>
  entries.some((entry) => entry.kind === 'plan' || isRequest(entry));

/** As it stood when it was handed over. The client may have deleted it since. */
function linkedDialogue(link: Link, reading: Reading): Dialogue | undefined {
  for (const source of projectSources(reading.site, link)) {
    const dialogue = readOwnDialogue(source, { ...reading, untilBytes: undefined });
    const end = dialogue.entries.findIndex((entry) => (timeOfEntry(entry) ?? 0) > link.until);
    if (hasDialogue(dialogue)) return end < 0 ? dialogue : { ...dialogue, entries: dialogue.entries.slice(0, end) };
  }
  return undefined;
}

function withHanded(dialogue: Dialogue, reading: Reading, seen: string[]): Entry[] {
  let handed: Entry[] = [];
  // The latest record of a conversation holds the most of it.
  for (const link of entriesOf(dialogue, 'record').reverse()) {
    if (seen.length > MAX_DEPTH || seen.some((id) => isSameSession(id, link.sessionId))) continue;
    seen.push(link.sessionId);
    const earlier = linkedDialogue(link, reading);
    if (earlier) handed = withHanded(earlier, reading, seen).filter(isHandedOn).concat(handed);
  }
  // A fork repeats some of its parent.
  const keyOf = (entry: Entry): string => `${entry.kind} ${timeOfEntry(entry)} ${'text' in entry ? entry.text : ''}`;
  const own = new Set(handed.length > 0 ? dialogue.entries.filter(timeOfEntry).map(keyOf) : []);
  const others = handed.filter((entry) => !own.has(keyOf(entry)));
  return others.map((entry): Entry => ({ ...entry, isHanded: true })).concat(dialogue.entries);
}

/** What the client did to an earlier context says nothing about this one. */
const isHandedOn = ({ kind }: Entry): boolean => kind !== 'kept' && kind !== 'compaction' && kind !== 'record';

/** A conversation, after those that were handed to it. */
export function readDialogue(source: Source, reading: Reading): Dialogue {
  const dialogue = readOwnDialogue(source, reading);
  return { ...dialogue, entries: withHanded(dialogue, reading, [source.sessionId]) };
}
