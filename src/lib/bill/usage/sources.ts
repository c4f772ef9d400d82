// Names what each event adds to a context, and guesses its size.
import path from 'node:path';
import type { ListingEvent, LoadedEvent, SessionEvent, ToolCallEvent } from '../../clients/contents-format.js';
import { programOf as nameOf, runBy, splitLine } from '../../text/shell-line.js';
import { countTokens } from '../../text/tokens.js';
import type { Cause } from './report.js';

export interface Source {
  cause: Cause;
  /** The tool, instruction file, skill, server or hook event. */
  name?: string;
  file?: string;
  command?: string;
}

export interface Addition {
  source: Source;
  /** In o200k_base tokens. */
  estimate: number;
}

const BYTES_PER_TOKEN = 4;
const TOKENS_PER_IMAGE = 1500;
const MAX_NAME_LENGTH = 300;
const MAX_REMEMBERED_CHARACTERS = 8_000_000;

const LOADED: Record<LoadedEvent['of'], Cause> = {
  system: 'system',
  notice: 'system',
  instructions: 'instructions',
  skill: 'skills',
  summary: 'output',
  mention: 'prompts',
};

/** Programs whose first argument is a verb of theirs, and so nothing private. */
const WITH_VERBS =
  /^(git|gh|npm|npx|pnpm|yarn|bun|deno|cargo|go|make|just|uv|pip|poetry|docker|kubectl|terraform|dotnet|mvn|gradlew?|bundle|thrift)$/;
const PREPARATION = /^(cd|pushd|export|source|\.|set|for|case)$/;
const WRAPPER = /^(sudo|time|timeout|env|nohup|nice|(ba|z)?sh)$/;
const SUBSTITUTION = /\$\([^()]*\)|`[^`]*`/g;

/** `npm test` for `cd app && CI=1 npm test -- a.js`. Arguments may hold secrets, and are never kept. */
export function programOf(command: string): string {
  const line = splitLine(command.slice(0, 1000).replace(SUBSTITUTION, '$$_'));
  const isNo =
    (kind: RegExp) =>
    ([word = '']: string[]): boolean =>
      !kind.test(nameOf(word));
  const main = line.find(isNo(PREPARATION)) ?? line[0] ?? [];
  const [first = '', verb = '', script = ''] = runBy(main).filter(isNo(WRAPPER)).find(isNo(PREPARATION)) ?? main;
  const program = /^[\w.+-]{1,40}$/.test(nameOf(first)) ? nameOf(first) : 'other';
  const isPlain = (word: string): boolean => /^[a-z][a-z\d:-]{0,23}$/.test(word);
  if (!WITH_VERBS.test(program) || !isPlain(verb)) return program;
  return verb === 'run' && isPlain(script) ? `${program} run ${script}` : `${program} ${verb}`;
}

const roughTokens = (text: string): number => Buffer.byteLength(text) / BYTES_PER_TOKEN;
const listedCause = ({ of }: ListingEvent): Cause => (of === 'skill' || of === 'agent' ? 'skills' : 'mcp');

/** Counts what stands in every session exactly, and once. */
export class StandingTexts {
  readonly #tokens = new Map<string, number>();
  #characters = 0;

  count(text: string): number {
    const known = this.#tokens.get(text);
    if (known !== undefined) return known;
    if (this.#characters > MAX_REMEMBERED_CHARACTERS) {
      this.#tokens.clear();
      this.#characters = 0;
    }
    const tokens = countTokens(text);
    this.#tokens.set(text, tokens);
    this.#characters += text.length;
    return tokens;
  }
}

/** For one transcript. */
export class Sources {
  readonly #calls = new Map<string, Source>();
  readonly #programs = new Map<string, string>();

  constructor(
    private readonly standing: StandingTexts,
    private readonly startFolder: string | undefined,
  ) {}

  additionOf(event: SessionEvent): Addition | undefined {
    switch (event.kind) {
      case 'tool-call':
        if (!this.#calls.has(event.id)) this.#calls.set(event.id, this.#sourceOf(event));
        return undefined;
      case 'tool-result': {
        const source = this.#calls.get(event.id) ?? { cause: 'tool-results', name: 'unknown' };
        this.#calls.delete(event.id);
        return { source, estimate: roughTokens(event.text) + (event.images ?? 0) * TOKENS_PER_IMAGE };
      }
      case 'prompt':
        return { source: { cause: 'prompts' }, estimate: roughTokens(event.text) };
      case 'hook-output':
        return { source: { cause: 'hooks', name: event.event || event.moment }, estimate: roughTokens(event.text) };
      case 'listing':
        return {
          source: { cause: listedCause(event), name: shortened(event.name) },
          estimate: this.standing.count(event.text),
        };
      case 'loaded': {
        const { of, text, name } = event;
        const estimate = of === 'system' || of === 'instructions' ? this.standing.count(text) : roughTokens(text);
        return { source: { cause: LOADED[of], name: name && shortened(name) }, estimate };
      }
      default:
        return undefined;
    }
  }

  /** An agent repeats its commands. */
  #programOf(command: string): string {
    const program = this.#programs.get(command) ?? programOf(command);
    if (command.length <= MAX_NAME_LENGTH) this.#programs.set(command, program);
    return program;
  }

  #sourceOf({ tool, paths: [file], command }: ToolCallEvent): Source {
    return {
      cause: 'tool-results',
      name: shortened(tool),
      file: file && shortened(this.startFolder ? path.resolve(this.startFolder, file) : file),
      command: command && this.#programOf(command),
    };
  }
}

function shortened(name: string): string {
  return name.slice(0, MAX_NAME_LENGTH);
}
