// Boils one transcript down to counts and names, in one pass that can go on later from where it stopped.
import fs from 'node:fs';
import v8 from 'node:v8';
import type { RequestEvent, SessionEvent, TranscriptFile } from '../clients/contents-format.js';
import { statOrNothing } from '../disk/files.js';
import { hashNumber, hashText } from '../text/fingerprint.js';
import type { Addition, Aside, Billed, Request, SkippedLines, Thread } from './conversation.js';
import { type Recorder, recordsOf } from './sessions.js';
import { BYTES_PER_TOKEN, type OpenCalls, Sources } from './sources.js';

/** So much before the place where reading stopped must be unchanged, for a file to count as only appended to. */
const CHECKED_BYTES = 1024;

export interface OpenThread extends Thread {
  agentType?: string;
  /** What the next request will carry. */
  waiting: Addition[];
  /** How many of those were there when a reply began whose request is still to be counted. */
  carriedCount?: number;
  isPrompted: boolean;
}

interface Bookmark {
  endBytes: number;
  /** Of the bytes before that. */
  hash: string;
  /** The parser's state, packed, since only going on needs it. */
  kept: Buffer;
}

export interface Recording {
  /** The transcript's own under the empty id, and any nested sub-agents' under theirs. */
  threads: Map<string, OpenThread>;
  skipped: SkippedLines;
  /** Unreadable lines after the bookmark, which the client may still be writing. */
  tornAtEnd: number;
  forkedFrom: string[];
  /** Each setting of the speed, and the first request for which it held. */
  speeds: { at?: number; isFast: boolean; requestIndex: number }[];
  calls: OpenCalls;
  bookmarks: Map<string, Bookmark>;
}

/** Negative if it is unique only within a transcript and its forks. */
export function requestIdOf({ id, isLocalId }: Pick<RequestEvent, 'id' | 'isLocalId'>): number | undefined {
  return id ? (isLocalId ? -1 : 1) * hashNumber(id) : undefined;
}

export function emptyThread(agentType?: string): OpenThread {
  const steps = { requests: [], asides: [], compactions: [], waiting: [] };
  return { ...steps, offered: [], used: [], agentType, isPrompted: false };
}

function emptyRecording(): Recording {
  return {
    threads: new Map([['', emptyThread()]]),
    skipped: { torn: 0, repeated: 0, unknown: 0 },
    tornAtEnd: 0,
    forkedFrom: [],
    speeds: [],
    calls: new Map(),
    bookmarks: new Map(),
  };
}

function hashBefore(file: string, endBytes: number): string {
  const bytes = Buffer.alloc(Math.min(endBytes, CHECKED_BYTES));
  const descriptor = fs.openSync(file, 'r');
  try {
    fs.readSync(descriptor, bytes, 0, bytes.length, endBytes - bytes.length);
    return hashText(bytes.toString('latin1'));
  } finally {
    fs.closeSync(descriptor);
  }
}

class Recorded {
  readonly #sources: Sources;
  readonly #byId = new Map<number | undefined, Request | Aside>();

  constructor(
    private readonly recording: Recording,
    private readonly file: TranscriptFile,
    private readonly writtenAt: number,
  ) {
    this.#sources = new Sources(recording.calls, file.startFolder);
    for (const { requests, asides } of recording.threads.values()) {
      for (const request of [...requests, ...asides]) this.#byId.set(request.id, request);
    }
  }

  take(event: SessionEvent, endBytes: number): void {
    const { threads, skipped, speeds, forkedFrom } = this.recording;
    const id = event.agent?.id ?? '';
    if (!threads.has(id)) threads.set(id, emptyThread(event.agent?.type));
    const thread = threads.get(id) as OpenThread;
    if (event.kind === 'usage') this.#request(thread, event, endBytes);
    else if (event.kind === 'compaction') this.#compaction(thread, event);
    else if (event.kind === 'reply') thread.carriedCount = thread.waiting.length;
    else if (event.kind === 'skipped') skipped[event.why]++;
    else if (event.kind === 'fork') forkedFrom.push(event.fromId);
    else if (event.kind === 'use') thread.used.push({ of: event.of, name: event.name });
    else if (event.kind === 'speed')
      speeds.push({ at: event.at, isFast: event.isFast, requestIndex: thread.requests.length });
    else this.#text(thread, event);
  }

  #text(thread: OpenThread, event: SessionEvent): void {
    if (event.kind === 'listing') thread.offered.push({ of: event.of, name: event.name });
    if (event.kind === 'prompt') {
      thread.isPrompted = !event.agent && !this.file.agentType;
      thread.carriedCount = undefined;
    }
    if (event.kind === 'server-tool') {
      thread.waiting.unshift({ source: { cause: 'tool-results', name: event.tool, is: 'unmeasured' }, tokens: 0 });
      if (thread.carriedCount !== undefined) thread.carriedCount++;
    }
    const carrier = event.isRecordedLate ? thread.requests.at(-1)?.added : undefined;
    (carrier ?? thread.waiting).push(...this.#sources.additionsOf(event));
  }

  #compaction(thread: OpenThread, { at, trigger, summaryRequestId }: SessionEvent & { kind: 'compaction' }): void {
    const last = thread.requests.at(-1);
    if (summaryRequestId && last && last.id === requestIdOf({ id: summaryRequestId })) {
      thread.requests.pop();
      thread.asides.push({ ...last, purpose: 'summary' });
    }
    thread.compactions.push({ at, trigger, requestIndex: thread.requests.length });
    thread.waiting = [];
    thread.carriedCount = undefined;
  }

  #request(thread: OpenThread, event: RequestEvent & Pick<SessionEvent, 'agent'>, endBytes: number): void {
    const { billed, model = 'unknown', promptTokens, replyBytes = 0 } = event;
    if (promptTokens + billed.output === 0) return;
    const id = requestIdOf(event);
    const replyTokens = replyBytes / BYTES_PER_TOKEN;
    const known = id && this.#byId.get(id);
    if (known) {
      // Each part of a reply is recorded with the counts so far.
      if (billed.output > known.billed.output) Object.assign(known, { billed, contextTokens: promptTokens });
      if ('replyTokens' in known) known.replyTokens += replyTokens;
      this.recording.skipped.repeated++;
      return;
    }
    const previous = thread.requests.at(-1);
    const at = event.at ?? previous?.at ?? this.writtenAt;
    const speed = event.speed ?? (this.recording.speeds.at(-1)?.isFast ? 'fast' : undefined);
    const isInline = event.isSubAgent && !event.agent && !this.file.agentType;
    const purpose = event.purpose ?? (isInline ? 'inline' : undefined);
    if (purpose) {
      this.#keep(thread.asides, { id, at, model, speed, billed, contextTokens: promptTokens, purpose });
      return;
    }
    this.#keep(thread.requests, {
      id,
      at,
      model,
      speed,
      billed,
      contextTokens: promptTokens,
      cacheLifetime: event.cacheLifetime ?? previous?.cacheLifetime ?? '5m',
      isPrompted: thread.isPrompted,
      added: thread.waiting.splice(0, thread.carriedCount ?? thread.waiting.length),
      replyTokens,
      endBytes,
    });
    thread.windowTokens = event.windowTokens ?? thread.windowTokens;
    thread.carriedCount = undefined;
    thread.isPrompted = false;
  }

  #keep<Kind extends Billed & (Request | Aside)>(list: Kind[], request: Kind): void {
    list.push(request);
    this.#byId.set(request.id, request);
  }
}

/** Whether its files have at most been appended to. A document or a compressed file is always written anew. */
function canGoOn({ bookmarks }: Recording): boolean {
  return [...bookmarks].every(
    ([file, { endBytes, hash }]) =>
      !/\.(json|zst)$/.test(file) && statOrNothing(file) && hashBefore(file, endBytes) === hash,
  );
}

/** Goes on from an `earlier` recording, which it changes, if it can. Throws if the file cannot be read. */
export function record(client: Recorder, file: TranscriptFile, earlier?: Recording): Recording {
  const recording = earlier && canGoOn(earlier) ? earlier : emptyRecording();
  const recorded = new Recorded(recording, file, fs.statSync(file.path).mtimeMs);
  recording.tornAtEnd = 0;
  for (const path of file.companion && statOrNothing(file.companion) ? [file.path, file.companion] : [file.path]) {
    const bookmark = recording.bookmarks.get(path);
    const parser = client.history.contents.open(bookmark && v8.deserialize(bookmark.kept));
    let readBytes = bookmark?.endBytes ?? 0;
    let torn = 0;
    for (const { record: line, endBytes } of recordsOf(path, readBytes, client.history.contents.withoutBulk)) {
      if (!line) {
        torn++;
        continue;
      }
      for (const event of parser.eventsOf(line)) recorded.take(event, endBytes);
      recording.skipped.torn += torn;
      torn = 0;
      readBytes = endBytes;
    }
    recording.tornAtEnd += torn;
    recording.bookmarks.set(path, {
      endBytes: readBytes,
      hash: hashBefore(path, readBytes),
      kept: v8.serialize(parser.kept),
    });
  }
  return recording;
}
