import { finished } from 'node:stream/promises';
import { StringDecoder } from 'node:string_decoder';
import { createParser } from 'eventsource-parser';
import type { ProviderUsage } from '../../accounting/meter/proxy-row.js';
import { isCount, isObject, parseJsonObject, sum } from '../../base/values.js';
import { createDecoder } from '../relay/encodings.js';
import type { Format } from '../trim/formats.js';

export interface Billing {
  model?: string;
  usage?: ProviderUsage;
  /** Other models that the server asked, which `usage` leaves out. */
  advisors?: { model: string; usage: ProviderUsage }[];
}

type Json = Record<string, unknown>;

/** A longer reply or event is relayed all the same; its usage stays unknown. */
const MAX_BUFFERED_CHARACTERS = 32 * 1024 * 1024;

const count = (value: unknown): number => (isCount(value) ? value : 0);
const object = (value: unknown): Json => (isObject(value) ? value : {});

const iterationsOf = (usage: Json | undefined, type: string): Json[] =>
  (Array.isArray(usage?.iterations) ? usage.iterations.map(object) : []).filter((iteration) => iteration.type === type);

function anthropicUsage(usage: Json): ProviderUsage {
  // The totals leave out what the server spent on compaction.
  const parts = [usage, ...iterationsOf(usage, 'compaction')];
  const total = (field: string): number => sum(parts, (part) => count(part[field]));
  const cacheWriteTokens = total('cache_creation_input_tokens');
  const hourTokens = sum(parts, (part) => count(object(part.cache_creation).ephemeral_1h_input_tokens));
  return {
    inputTokens: total('input_tokens'),
    cacheReadTokens: total('cache_read_input_tokens'),
    cacheWriteTokens,
    ...(hourTokens > 0 && { cacheWrite1hTokens: Math.min(hourTokens, cacheWriteTokens) }),
    outputTokens: total('output_tokens'),
    ...(usage.speed === 'fast' && { speed: usage.speed }),
  };
}

/** OpenAI's prompt count includes its cached parts. */
function openAiUsage(usage: Json): ProviderUsage {
  const details = object(usage.prompt_tokens_details ?? usage.input_tokens_details);
  const cacheReadTokens = count(details.cached_tokens);
  const cacheWriteTokens = count(details.cache_write_tokens);
  return {
    inputTokens: Math.max(0, count(usage.prompt_tokens ?? usage.input_tokens) - cacheReadTokens - cacheWriteTokens),
    cacheReadTokens,
    cacheWriteTokens,
    outputTokens: count(usage.completion_tokens ?? usage.output_tokens),
  };
}

/** Reads the provider's usage from a copy of a reply: JSON or server-sent events, compressed or not. Never throws. */
export class UsageReader {
  private readonly decoder;
  private readonly characters = new StringDecoder();
  private readonly events = createParser({
    maxBufferSize: MAX_BUFFERED_CHARACTERS,
    onEvent: ({ data }) => this.readDocument(data),
    onError: ({ type }) => {
      if (type === 'max-buffer-size-exceeded') this.shape = 'too-long';
    },
  });
  /** Told from the first character, because some upstreams stream without a content type. */
  private shape: 'json' | 'events' | 'too-long' | undefined;
  private json = '';
  private model: string | undefined;
  private usage: Json | undefined;

  constructor(
    private readonly format: Format,
    contentEncoding: string | undefined,
  ) {
    this.decoder = createDecoder(contentEncoding);
    this.decoder?.on('data', (bytes: Buffer) => this.readText(this.characters.write(bytes))).on('error', () => {});
  }

  write(chunk: Buffer): void {
    if (this.shape !== 'too-long') this.decoder?.write(chunk);
  }

  /** For a reply that was cut short, what it had reported so far. */
  async finish(): Promise<Billing> {
    if (this.decoder) await finished(this.decoder.end()).catch(() => {});
    if (this.shape === 'json') this.readDocument(this.json);
    const normalise = this.format === 'messages' ? anthropicUsage : openAiUsage;
    const advisors = iterationsOf(this.usage, 'advisor_message').map((advice) => {
      return { model: String(advice.model ?? this.model), usage: anthropicUsage(advice) };
    });
    return { model: this.model, usage: this.usage && normalise(this.usage), ...(advisors.length > 0 && { advisors }) };
  }

  private readText(text: string): void {
    if (text.trim() !== '') this.shape ??= text.trimStart().startsWith('{') ? 'json' : 'events';
    if (this.shape === 'events') this.events.feed(text);
    if (this.shape === 'json') this.json += text;
    if (this.json.length > MAX_BUFFERED_CHARACTERS) this.shape = 'too-long';
  }

  private readDocument(text: string): void {
    const document = text.includes('"usage"') ? parseJsonObject(text) : undefined;
    const { model, usage } = object(document?.message ?? document?.response ?? document);
    if (typeof model === 'string') this.model = model;
    if (!isObject(usage)) return;
    // Later events carry running totals, and null for what they do not repeat.
    this.usage = { ...this.usage, ...Object.fromEntries(Object.entries(usage).filter(([, value]) => value !== null)) };
  }
}
