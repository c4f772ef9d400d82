// A YAML file of the team's, read so that every complaint can name its line.
import type { Document } from 'yaml';
import { listed } from '../audit/names.js';
import { ThriftError } from '../base/errors.js';
import { lazyPackage } from '../base/package.js';
import { preview } from '../text/display.js';
import { conflictLines } from './soundness/conflicts.js';

/** Most repositories have no such file. */
const yaml = lazyPackage<typeof import('yaml')>('yaml');

export interface Field {
  key: string;
  line: number;
  value: unknown;
}

export class YamlFile {
  readonly #lines = new (yaml().LineCounter)();
  readonly #document: Document;

  /** @param code that of the errors that it throws. */
  constructor(
    readonly name: string,
    text: string,
    private readonly code: string,
  ) {
    const [conflict] = conflictLines(text);
    if (conflict) this.fail(conflict, 'a merge left conflict markers here. Resolve the conflict.');
    // With this schema every value is text as typed, so `expect: 1.10` and `run: true` mean what they say.
    this.#document = yaml().parseDocument(text, { lineCounter: this.#lines, schema: 'failsafe', prettyErrors: false });
    const [error] = this.#document.errors;
    if (error) {
      const hint = 'Check the indentation, and put text in quotes if it holds ": " or starts with a symbol.';
      this.fail(this.#lines.linePos(error.pos[0]).line, `this is not valid YAML (${error.message}). ${hint}`);
    }
  }

  /** Null if the file holds nothing but comments. */
  get top(): unknown {
    const { contents } = this.#document;
    return yaml().isScalar(contents) && !contents.value ? null : contents;
  }

  fail(line: number, fault: string): never {
    throw new ThriftError(this.code, `${this.name}:${line}: ${fault}`);
  }

  lineOf(node: unknown): number {
    return this.#lines.linePos((yaml().isNode(node) && node.range?.[0]) || 0).line || 1;
  }

  items(node: unknown, expected: string): unknown[] {
    return yaml().isSeq(node) ? node.items : this.fail(this.lineOf(node), expected);
  }

  /** @param known the only keys allowed, if not all are. */
  fields(node: unknown, expected: string, known?: readonly string[]): Field[] {
    if (!yaml().isMap(node)) this.fail(this.lineOf(node), expected);
    return node.items.map(({ key, value }) => {
      const field = { key: String(key), line: this.lineOf(key), value };
      if (known && !known.includes(field.key))
        this.fail(field.line, `"${preview(field.key, 40)}" is no field. The fields are ${listed(known)}.`);
      return field;
    });
  }

  text({ key, line, value }: Field): string {
    const node = this.#resolved(value);
    const text = yaml().isScalar(node) ? String(node.value ?? '').trim() : undefined;
    if (text === '') this.fail(line, `"${key}" is empty. Give it text, in quotes if that starts with #.`);
    return (
      text ?? this.fail(line, `"${key}" must be text. Put it in quotes if it holds ": " or starts with a bracket.`)
    );
  }

  /** One text, or a list of them. */
  texts(field: Field): string[] {
    const node = this.#resolved(field.value);
    if (!yaml().isSeq(node)) return [this.text(field)];
    return node.items.map((value) => this.text({ key: field.key, line: this.lineOf(value), value }));
  }

  #resolved(node: unknown): unknown {
    return yaml().isAlias(node) ? node.resolve(this.#document) : node;
  }
}
