// Names what each event adds to a context, and guesses its size.
import path from 'node:path';
import { LRUCache } from 'lru-cache';
import type { LoadedEvent, SessionEvent, ToolCallEvent } from '../clients/contents-format.js';
import { countTokens } from '../text/tokens.js';
import { type CommandName, nameCommand } from './commands.js';
import type { Addition, Source } from './conversation.js';

export const BYTES_PER_TOKEN = 4;
const TOKENS_PER_IMAGE = 1500;
const MAX_NAME_LENGTH = 300;

const LOADED: Record<LoadedEvent['of'], Source> = {
  system: { cause: 'system', is: 'system-prompt' },
  notice: { cause: 'system' },
  instructions: { cause: 'instructions' },
  skill: { cause: 'skills' },
  summary: { cause: 'output', is: 'summary' },
  mention: { cause: 'prompts' },
};

const roughTokens = (text: string): number => Buffer.byteLength(text) / BYTES_PER_TOKEN;
const shortened = (name: string): string => name.slice(0, MAX_NAME_LENGTH);

/** What stands in every session is counted exactly, and once. An agent repeats its commands too. */
const byLength = { maxSize: 2_000_000, sizeCalculation: (_: unknown, text: string): number => text.length + 1 };
const exactTokens = new LRUCache<string, number>({ ...byLength, memoMethod: (text) => countTokens(text) });
const commandNames = new LRUCache<string, CommandName>({ ...byLength, memoMethod: (line) => nameCommand(line) });

/** The sources of the calls that have no result yet, by the call's id. */
export type OpenCalls = Map<string, Source[]>;

/** For one transcript. Equal sources are one object, which keeps its record small. */
export class Sources {
  readonly #known = new Map<string, Source>();

  constructor(
    private readonly calls: OpenCalls,
    private readonly startFolder: string | undefined,
  ) {}

  additionsOf(event: SessionEvent): Addition[] {
    switch (event.kind) {
      case 'tool-call':
        this.calls.set(event.id, [...(this.calls.get(event.id) ?? []), ...this.#sourcesOf(event)]);
        return [];
      case 'tool-result': {
        const sources = this.calls.get(event.id) ?? [{ cause: 'tool-results', name: event.tool ?? 'unknown' }];
        this.calls.delete(event.id);
        const tokens = roughTokens(event.text) + (event.images ?? 0) * TOKENS_PER_IMAGE;
        return sources.flatMap((source) => this.#added(source, tokens / sources.length));
      }
      case 'prompt':
        return this.#added({ cause: 'prompts' }, roughTokens(event.text));
      case 'hook-output': {
        const is = event.text.includes('<thrift-record') ? 'recall' : undefined;
        return this.#added({ cause: 'hooks', name: event.event || event.moment, is }, roughTokens(event.text));
      }
      case 'listing': {
        const cause = event.of === 'skill' || event.of === 'agent' ? 'skills' : 'mcp';
        return this.#added({ cause, name: shortened(event.name) }, exactTokens.memo(event.text));
      }
      case 'loaded': {
        const { of, text, name } = event;
        const tokens = of === 'system' || of === 'instructions' ? exactTokens.memo(text) : roughTokens(text);
        return this.#added({ ...LOADED[of], name: name && shortened(name) }, tokens);
      }
      default:
        return [];
    }
  }

  #added(given: Source, tokens: number): Addition[] {
    const key = `${given.cause}\n${given.name}\n${given.file}\n${given.command}\n${given.is}`;
    const source = this.#known.get(key) ?? given;
    this.#known.set(key, source);
    return [{ source, tokens }];
  }

  #sourcesOf({ tool, action, paths, command, folder = '.' }: ToolCallEvent): Source[] {
    const source: Source = { cause: 'tool-results', name: shortened(tool) };
    const named = command ? commandNames.memo(command) : { files: paths.slice(0, 1) };
    if ('program' in named) return [{ ...source, command: named.program }];
    if (named.files.length === 0) return [source];
    const is = action === 'edit' ? undefined : 'read';
    return named.files.map((file) => ({ ...source, file: shortened(this.#resolved(folder, file)), is }));
  }

  #resolved(folder: string, file: string): string {
    return this.startFolder && !file.startsWith('~') ? path.resolve(this.startFolder, folder, file) : file;
  }
}
