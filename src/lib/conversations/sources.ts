// Names what each event adds to a context, and guesses its size.
import path from 'node:path';
import type { LoadedEvent, SessionEvent, ToolCallEvent } from '../clients/contents-format.js';
import { RECORD_TAG } from '../clients/said-format.js';
import { countTokens } from '../text/tokens.js';
import { nameCommand } from './commands.js';
import type { Addition, Source } from './conversation.js';

export const BYTES_PER_TOKEN = 4;
const TOKENS_PER_IMAGE = 1500;
const MAX_NAME_LENGTH = 300;
const MAX_REMEMBERED_CHARACTERS = 4_000_000;

const LOADED: Record<LoadedEvent['of'], Source> = {
  system: { cause: 'system', is: 'system-prompt' },
  notice: { cause: 'system' },
  instructions: { cause: 'instructions' },
  skill: { cause: 'skills' },
  summary: { cause: 'output', is: 'summary' },
  message: { cause: 'prompts' },
};

const FIELDS = ['cause', 'name', 'file', 'command', 'is'] as const;

const roughTokens = (text: string): number => Buffer.byteLength(text) / BYTES_PER_TOKEN;
const shortened = (name: string): string => name.slice(0, MAX_NAME_LENGTH);

const counted = { tokens: new Map<string, number>(), characters: 0 };

/** What stands in every session is counted exactly, and once. */
function exactTokens(text: string): number {
  const known = counted.tokens.get(text);
  if (known !== undefined) return known;
  if (counted.characters > MAX_REMEMBERED_CHARACTERS) Object.assign(counted, { tokens: new Map(), characters: 0 });
  const tokens = countTokens(text);
  counted.tokens.set(text, tokens);
  counted.characters += text.length;
  return tokens;
}

/** The sources of the calls that have no result yet, by the call's id. */
export type OpenCalls = Map<string, Source[]>;

/** For one transcript. Equal sources are one object, which keeps its record small. */
export class Sources {
  readonly #known = new Map<string, Source[]>();

  constructor(
    private readonly calls: OpenCalls,
    private readonly startFolder: string | undefined,
  ) {}

  additionsOf(event: SessionEvent): Addition[] {
    switch (event.kind) {
      case 'tool-call':
        this.calls.set(event.id, this.#sourcesOf(event).concat(this.calls.get(event.id) ?? []));
        return [];
      case 'tool-result': {
        const sources = this.calls.get(event.id) ?? [{ cause: 'tool-results', name: event.tool || 'unknown' }];
        this.calls.delete(event.id);
        const tokens = roughTokens(event.text) + (event.images ?? 0) * TOKENS_PER_IMAGE;
        return sources.map((source) => ({ source: this.#shared(source), tokens: tokens / sources.length }));
      }
      case 'prompt':
        return this.#added({ cause: 'prompts' }, roughTokens(event.sent));
      case 'hook-output': {
        const is = event.text.includes(RECORD_TAG) ? 'recall' : undefined;
        return this.#added({ cause: 'hooks', name: event.event || event.moment, is }, roughTokens(event.text));
      }
      case 'listing': {
        const cause = event.of === 'skill' || event.of === 'agent' ? 'skills' : 'mcp';
        return this.#added({ cause, name: shortened(event.name) }, exactTokens(event.text));
      }
      case 'loaded': {
        const { of, text, name } = event;
        const tokens = of === 'system' || of === 'instructions' ? exactTokens(text) : roughTokens(text);
        return this.#added({ ...LOADED[of], name: name && shortened(name) }, tokens);
      }
      default:
        return [];
    }
  }

  #added(source: Source, tokens: number): Addition[] {
    return [{ source: this.#shared(source), tokens }];
  }

  #shared(given: Source): Source {
    const key = given.file ?? given.command ?? given.name ?? given.cause;
    const alike = this.#known.get(key) ?? [];
    const known = alike.find((source) => FIELDS.every((field) => source[field] === given[field]));
    if (!known) this.#known.set(key, [...alike, given]);
    return known ?? given;
  }

  #sourcesOf({ tool, action, paths, command, folder = '.' }: ToolCallEvent): Source[] {
    const [cause, name] = ['tool-results' as const, shortened(tool)];
    const named = command ? nameCommand(command) : { files: paths.slice(0, 1) };
    if ('program' in named) return [{ cause, name, command: named.program }];
    if (named.files.length === 0) return [{ cause, name }];
    const is = action === 'edit' ? undefined : 'read';
    return named.files.map((file) => ({ cause, name, file: shortened(this.#resolved(folder, file)), is }));
  }

  #resolved(folder: string, file: string): string {
    const isRelative = !path.isAbsolute(file) && !file.startsWith('~');
    return this.startFolder && isRelative ? path.resolve(this.startFolder, folder, file) : file;
  }
}
