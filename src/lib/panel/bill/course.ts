// How a conversation's context and cost grew, from its transcript alone.
import { billedUsd, whyCacheWasLost } from '../../accounting/prices/requests.js';
import { clientsWith } from '../../clients/registry.js';
import { RECORD_TAG } from '../../clients/said-format.js';
import { compactionsOf, type MeasuredCompaction } from '../../conversations/compactions.js';
import type { Conversation, Request } from '../../conversations/conversation.js';
import { readTranscript } from '../../conversations/sessions.js';
import { formatCount, plural } from '../../text/display.js';
import { countTokens } from '../../text/tokens.js';
import { dollars } from '../formats.js';
import type { Course, CoursePoint, Mark } from '../views.js';

const MOST_POINTS = 400;

const tokens = (count: number): string => plural(Math.round(count), 'token');
const hasRecord = ({ added }: Request): boolean => added.some(({ source }) => source.is === 'recall');

/** What Thrift brought back, once for each request that carried some. The cache keeps no text, so it is read again. */
function recordsIn(conversation: Conversation): string[] {
  const client = clientsWith('history').find(({ id }) => id === conversation.client);
  const records: string[][] = [[]];
  for (const event of client ? readTranscript(client, conversation) : []) {
    if (event.kind === 'hook-output' && event.text.includes(RECORD_TAG)) records.at(-1)?.push(event.text);
    else if (event.kind === 'usage' && records.at(-1)?.length) records.push([]);
  }
  return records.filter((texts) => texts.length > 0).map((texts) => texts.join('\n\n'));
}

function compactionText({ before, after, summaryTokens, rereadTokens }: MeasuredCompaction): string {
  return [
    `Compacted${before ? ` from ${formatCount(before.contextTokens)}` : ''} to ${tokens(after?.contextTokens ?? 0)}.`,
    summaryTokens > 0 && `The client's summary had about ${tokens(summaryTokens)}.`,
    rereadTokens > 0 && `The agent read about ${tokens(rereadTokens)} of known files again.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function pauseText(request: Request, previous: Request): string {
  const minutes = Math.round((request.at - previous.at) / 60_000);
  const away = minutes < 120 ? plural(minutes, 'minute') : plural(Math.round(minutes / 60), 'hour');
  const cost = dollars(billedUsd(request) ?? null);
  return `Paused for ${away}, so the cache expired. Sending ${tokens(request.contextTokens)} again cost ${cost}.`;
}

function markAt(
  request: Request,
  previous?: Request,
  compaction?: MeasuredCompaction,
): Pick<Mark, 'kind' | 'text'> | undefined {
  if (compaction) return { kind: 'compaction', text: compactionText(compaction) };
  const isCold = request.billed.cacheRead < request.contextTokens / 2;
  if (!previous || !isCold || whyCacheWasLost(request, previous) !== 'afterPause') return undefined;
  return { kind: 'pause', text: pauseText(request, previous) };
}

/** A record may come some requests after its compaction, and a long one in parts. */
function addRecord(marks: Mark[], record: string, place: Pick<Mark, 'number' | 'at'>): void {
  const kind = record.includes(`${RECORD_TAG} of="handoff"`) ? 'handoff' : 'compaction';
  const last = marks.findLast((mark) => mark.kind !== 'pause');
  if (last?.kind === kind) last.broughtBack = last.broughtBack ? `${last.broughtBack}\n\n${record}` : record;
  else
    marks.push({
      ...place,
      kind,
      text: kind === 'handoff' ? 'Went on from a handoff.' : 'Compacted.',
      broughtBack: record,
    });
}

function withRecordSize(mark: Mark): Mark {
  const size = mark.broughtBack ? tokens(countTokens(mark.broughtBack)) : 'nothing';
  return mark.kind === 'pause' ? mark : { ...mark, text: `${mark.text} Thrift brought back ${size}.` };
}

/** @param session its own conversation and its sub-agents', whose cost counts too. */
export function courseOf(session: readonly Conversation[]): Course | undefined {
  const main = session.find(({ agentType }) => !agentType);
  if (!main) return undefined;
  const thread = main.read();
  const compactions = new Map(compactionsOf(thread).map((it) => [it.requestIndex, it]));
  const others = session.filter((it) => it !== main).map((it) => it.read());
  const besides = [...thread.asides, ...others.flatMap(({ requests, asides }) => [...requests, ...asides])]
    .filter(({ isCopy }) => !isCopy)
    .sort((a, b) => b.at - a.at);
  const recalling = thread.requests.filter(hasRecord);
  const records = recalling.length > 0 ? recordsIn(main) : [];

  const points: CoursePoint[] = [];
  const marks: Mark[] = [];
  let usd = 0;
  for (const [index, request] of thread.requests.entries()) {
    if (request.isCopy) continue;
    const { at, contextTokens } = request;
    const until = index === thread.requests.length - 1 ? Number.MAX_VALUE : at;
    for (let next = besides.at(-1); next && next.at <= until; next = besides.at(-1)) {
      usd += billedUsd(next) ?? 0;
      besides.pop();
    }
    usd += billedUsd(request) ?? 0;
    const number = points.push({ number: points.length + 1, at, contextTokens, usd });
    const mark = markAt(request, thread.requests[index - 1], compactions.get(index));
    if (mark) marks.push({ ...mark, number, at });
    // Counted from the end, since a transcript that carries on another lacks that one's records.
    const record = recalling.includes(request) && records.at(recalling.indexOf(request) - recalling.length);
    if (record) addRecord(marks, record, { number, at });
  }
  const stride = Math.ceil(points.length / MOST_POINTS);
  const kept = new Set([1, points.length, ...marks.flatMap(({ number }) => [number - 1, number])]);
  return {
    points: points.filter(({ number }) => number % stride === 0 || kept.has(number)),
    marks: marks.map(withRecordSize),
  };
}
