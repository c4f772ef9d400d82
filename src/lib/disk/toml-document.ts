// Edits a TOML config in place. No TOML library keeps comments, so the text is edited, and an edit stands only if
// the parser then finds what was meant and everything else as it was.
import { isDeepStrictEqual } from 'node:util';
import { errorMessage } from '../base/errors.js';
import { lazyPackage } from '../base/package.js';
import { isObject } from '../base/values.js';
import { unusableConfig } from './json-document.js';

type Keys = readonly string[];
type Table = Record<string, unknown>;

/** An edit, as it is kept to be taken back. With nothing `replaced`, the text was added. */
export interface Splice {
  replaced: string;
  inserted: string;
}

const toml = lazyPackage<typeof import('smol-toml')>('smol-toml');

/** An editor reads this only on the first line. */
const SCHEMA_LINE = /^#:schema.*\n/;

const escaped = (text: string): string => text.replace(/[^\w\s]/g, '\\$&');
const nameOf = (keys: Keys): string => keys.map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key))).join('.');
const namePattern = (keys: Keys): string => keys.map((key) => `["']?${escaped(key)}["']?`).join(String.raw`\s*\.\s*`);
const linesOf = (fields: object): string => `${toml().stringify(fields).trim()}\n`;
const parse = (text: string): Table => toml().parse(text, { integersAsBigInt: 'asNeeded' });

function valueIn(table: Table, keys: Keys): unknown {
  return keys.reduce<unknown>((value, key) => (isObject(value) ? value[key] : undefined), table);
}

/** All but the value at `keys`, without the tables that held nothing else. */
function without(table: Table, [first, ...rest]: Keys): Table {
  const entries = Object.entries(table).flatMap(([key, value]): [string, unknown][] => {
    if (key !== first) return [[key, value]];
    const others = rest.length > 0 && isObject(value) ? without(value, rest) : {};
    return Object.keys(others).length > 0 ? [[key, others]] : [];
  });
  return Object.fromEntries(entries);
}

/** A table and its subtables, each up to its last line that is not a comment, with the blank line before it. */
function tablePattern(keys: Keys): RegExp {
  const header = String.raw`^[ \t]*\[${namePattern(keys)}(?:\.[^\]\n]+)?\].*`;
  const body = String.raw`(?:(?:\r?\n[ \t]*(?:#.*)?)*\r?\n[ \t]*[^\s#[].*)*`;
  return new RegExp(String.raw`(?:(?<![^\n])\r?\n)?${header}${body}(?:\r?\n)?`, 'gm');
}

export class TomlDocument {
  private root: Table;

  constructor(
    readonly file: string,
    public text: string,
  ) {
    try {
      this.root = parse(text);
    } catch (error) {
      const cause = errorMessage(error).replace(/^.*?: |\n.*/gs, '');
      throw unusableConfig(file, `it is not valid TOML (${cause} on line ${(error as { line?: number }).line})`);
    }
  }

  get(keys: Keys): unknown {
    return valueIn(this.root, keys);
  }

  /** @param beside further keys for a table that has to be created. */
  set(keys: Keys, value: string | number | boolean, beside?: object): Splice {
    const [table, key = ''] = [keys.slice(0, -1), keys.at(-1)];
    const line = linesOf({ [key]: value }).trim();
    if (table.length === 0) return this.setAtTop(key, value, line);

    const header = String.raw`^[ \t]*\[\s*${namePattern(table)}\s*\].*`;
    const upToLine = new RegExp(String.raw`(${header}\n(?:(?![ \t]*\[).*\n)*?)[ \t]*${namePattern([key])}\s*=.*`, 'm');
    const [upToValue, before] = upToLine.exec(this.text) ?? [];
    const [ownHeader] = new RegExp(header, 'm').exec(this.text) ?? [];
    const replaced = upToValue ?? ownHeader;
    if (replaced === undefined) return this.addTable(table, { ...beside, [key]: value });
    const inserted = upToValue ? before + line : `${ownHeader}\n${line}`;
    const text = this.text.replace(replaced, () => inserted);
    if (!this.tryEdit(text, keys, (found) => found === value)) throw this.notPlain(table);
    return { replaced, inserted };
  }

  addTable(keys: Keys, fields: object): Splice {
    return this.addAtEnd(keys, `[${nameOf(keys)}]\n${linesOf(fields)}`);
  }

  /** Adds a table to the list of tables at `keys`. */
  append(keys: Keys, fields: object): Splice {
    return this.addAtEnd(keys, `[[${nameOf(keys)}]]\n${linesOf(fields)}`);
  }

  removeTable(keys: Keys): void {
    const text = this.text.replace(tablePattern(keys), '');
    if (!this.tryEdit(text, keys, (found) => found === undefined)) throw this.notPlain(keys);
  }

  /** @param rewrite is given the text of the table, and of each of its subtables. */
  rewriteTable(keys: Keys, rewrite: (text: string) => string, isMeant: (table: unknown) => boolean): void {
    if (!this.tryEdit(this.text.replace(tablePattern(keys), rewrite), keys, isMeant)) throw this.notPlain(keys);
  }

  /** Takes back the edit that changed the value at `keys`. */
  takeBack(keys: Keys, { replaced, inserted }: Splice): void {
    const isTable = !replaced && inserted.trimStart().startsWith('[');
    // What stood before an added table may have gone since, with the gap. Keys added below it would lose their header.
    const whole = String.raw`(?=(?:\s*#.*)*\s*(?:\[|$))`;
    const table = `\n{0,${inserted.search(/\S/)}}${escaped(inserted.trimStart())}${whole}`;
    const now = this.get(keys);
    const scope = isTable && !Array.isArray(now) ? keys.slice(0, -1) : keys;
    const isChanged = (root: Table): boolean => !isDeepStrictEqual(valueIn(root, keys), now);
    for (const match of this.text.matchAll(new RegExp(isTable ? table : `(?<![^\n])${escaped(inserted)}`, 'g'))) {
      if (this.tryEdit(this.withMatch(match, replaced), scope, (_, root) => isChanged(root))) return;
    }
    throw unusableConfig(this.file, `${keys.join('.')} was edited since, and must be removed by hand`);
  }

  /** A key below a table's header would be that table's, so a new one goes first in the file. */
  private setAtTop(key: string, value: unknown, line: string): Splice {
    const isMeant = (found: unknown): boolean => found === value;
    for (const match of this.text.matchAll(
      new RegExp(String.raw`^[ \t]*${namePattern([key])}\s*=[^#\n]*[^#\s]`, 'gm'),
    )) {
      if (this.tryEdit(this.withMatch(match, line), [key], isMeant)) return { replaced: match[0], inserted: line };
    }
    const [schema = ''] = SCHEMA_LINE.exec(this.text) ?? [];
    const text = `${schema}${line}\n${this.text.slice(schema.length)}`;
    if (!this.tryEdit(text, [key], isMeant)) throw unusableConfig(this.file, `${key} is not written on one line`);
    return { replaced: '', inserted: `${line}\n` };
  }

  private addAtEnd(keys: Keys, lines: string): Splice {
    const gap = this.text === '' ? '' : this.text.endsWith('\n') ? '\n' : '\n\n';
    if (!this.tryEdit(this.text + gap + lines, keys, (found) => found !== undefined)) throw this.notPlain(keys);
    return { replaced: '', inserted: gap + lines };
  }

  private withMatch({ 0: found, index }: RegExpExecArray, replacement: string): string {
    return this.text.slice(0, index) + replacement + this.text.slice(index + found.length);
  }

  /** Takes the text if it changes nothing but the value at `keys`, and that as meant. */
  private tryEdit(text: string, keys: Keys, isMeant: (value: unknown, root: Table) => boolean): boolean {
    let root: Table;
    try {
      root = parse(text);
    } catch {
      return false;
    }
    if (!isMeant(valueIn(root, keys), root)) return false;
    if (!isDeepStrictEqual(without(root, keys), without(this.root, keys))) return false;
    this.text = text;
    this.root = root;
    return true;
  }

  private notPlain([first]: Keys): Error {
    return unusableConfig(this.file, `${first} is not written as [${first}.NAME] tables`);
  }
}
