import { createScanner, getNodeValue, type Node, stripComments } from 'jsonc-parser';
import { ThriftError } from '../base/errors.js';
import { isObject } from '../base/values.js';
import { parseJsonTree } from '../text/json.js';
import { statOrNothing } from './files.js';
import { linkTarget } from './guard.js';

export type JsonPath = readonly (string | number)[];

export function unusableConfig(file: string, fault: string): ThriftError {
  return new ThriftError(
    'invalid_config',
    `Cannot use ${file}: ${fault}. Repair the file, then run the command again.`,
  );
}

/** Writing would put a plain file in place of a link into dotfiles that are not there just now. */
export function requireLinkTarget(path: string): void {
  const target = statOrNothing(path) ? undefined : linkTarget(path);
  if (target) throw unusableConfig(path, `it is a link to ${target}, which does not exist`);
}

/** The last of two equal keys counts, as it does for the clients. */
function childOf(node: Node | undefined, step: string | number): Node | undefined {
  if (typeof step === 'number') return node?.type === 'array' ? node.children?.[step] : undefined;
  if (node?.type !== 'object') return undefined;
  return node.children?.findLast((property) => property.children?.[0]?.value === step)?.children?.[1];
}

const endOf = (node: Node): number => node.offset + node.length;

export class JsonDocument {
  private root: Node;

  constructor(
    readonly file: string,
    public text: string,
    /** Most clients refuse such a file, so Thrift must not seem to have wired it. */
    private readonly allowTrailingComma = false,
  ) {
    if (stripComments(text).trim() === '') this.text += /(^|\n)$/.test(text) ? '{}\n' : '\n{}\n';
    this.root = this.parse();
  }

  get isEmpty(): boolean {
    return /^\s*\{\s*\}\s*$/.test(this.text);
  }

  get(path: JsonPath): unknown {
    const node = this.nodeAt(path);
    return node && JSON.parse(JSON.stringify(getNodeValue(node)));
  }

  /** Replaces the value, or adds it along with any missing objects above it. */
  set(path: JsonPath, value: unknown): void {
    const node = this.nodeAt(path);
    const [parentPath, key] = [path.slice(0, -1), String(path.at(-1))];
    if (node) this.splice(node.offset, endOf(node), this.writtenLike(node, value));
    else if (this.nodeAt(parentPath)) this.addChild(this.containerAt(parentPath, 'object'), value, key);
    else this.set(parentPath, { [key]: value });
  }

  append(path: JsonPath, item: unknown): void {
    if (this.nodeAt(path)) this.addChild(this.containerAt(path, 'array'), item);
    else this.set(path, [item]);
  }

  /** Removes the value, and then each container above it that is left without entries or comments, below `keptDepth`. */
  remove(path: JsonPath, keptDepth = 0): void {
    const node = this.nodeAt(path);
    if (!node?.parent) return;
    this.removeChild(node.parent.type === 'property' ? node.parent : node);
    const parent = this.nodeAt(path.slice(0, -1)) as Node;
    if (this.text.slice(parent.offset + 1, endOf(parent) - 1).trim() !== '') return;
    if (path.length - 1 > keptDepth) this.remove(path.slice(0, -1), keptDepth);
    else this.splice(parent.offset + 1, endOf(parent) - 1, '');
  }

  /** The entries of the object at `path`; none if there is no such object. */
  entries(path: JsonPath): [string, unknown][] {
    const value = this.get(path);
    return isObject(value) ? Object.entries(value) : [];
  }

  private parse(): Node {
    const parsed = parseJsonTree(this.text, { allowTrailingComma: this.allowTrailingComma });
    if (parsed.fault !== undefined) throw unusableConfig(this.file, `it is ${parsed.fault}`);
    const { root } = parsed;
    if (root?.type !== 'object') throw unusableConfig(this.file, 'it is not a JSON object');
    return root;
  }

  private nodeAt(path: JsonPath): Node | undefined {
    return path.reduce<Node | undefined>(childOf, this.root);
  }

  private containerAt(path: JsonPath, type: 'object' | 'array'): Node {
    const node = this.nodeAt(path);
    if (node?.type !== type) throw unusableConfig(this.file, `"${path.join('.')}" is not a JSON ${type}`);
    return node;
  }

  private splice(from: number, to: number, inserted: string): void {
    this.text = this.text.slice(0, from) + inserted + this.text.slice(to);
    this.root = this.parse();
  }

  private indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
  }

  private get indentUnit(): string {
    return /^[ \t]+(?=")/m.exec(this.text)?.[0] ?? '  ';
  }

  private writtenLike(node: Node, value: unknown): string {
    if (!this.text.slice(node.offset, endOf(node)).includes('\n')) return JSON.stringify(value);
    return JSON.stringify(value, null, this.indentUnit).replaceAll('\n', `\n${this.indentAt(node.offset)}`);
  }

  /** Goes last, because Codex ties its trust in a hook to the hook's position. */
  private addChild(container: Node, value: unknown, key?: string): void {
    const last = container.children?.at(-1);
    const closeAt = endOf(container) - 1;
    const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
    if (last && !this.text.slice(container.offset, closeAt).includes('\n')) {
      this.splice(endOf(last), endOf(last), `, ${label}${JSON.stringify(value)}`);
      return;
    }
    const unit = this.indentUnit;
    const outer = this.indentAt(container.offset);
    const lines = `\n${label}${JSON.stringify(value, null, unit)}`;
    const entry = lines.replaceAll('\n', `\n${last ? this.indentAt(last.offset) : outer + unit}`);
    const from = last ? endOf(last) : container.offset + 1;
    const gap = this.text.slice(from, closeAt);
    const comments = gap.trimEnd();
    const closing = gap.slice(comments.length) || (last ? '' : `\n${outer}`);
    const hasComma = !!last && this.commaAfter(last) !== undefined;
    const added = hasComma ? `${comments}${entry},` : `${last ? ',' : ''}${comments}${entry}`;
    this.splice(from, closeAt, added + closing);
  }

  private commaAfter(node: Node): number | undefined {
    const scanner = createScanner(this.text, true);
    scanner.setPosition(endOf(node));
    scanner.scan();
    return this.text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
  }

  private removeChild(child: Node): void {
    const siblings = child.parent?.children ?? [];
    const isLast = this.commaAfter(child) === undefined;
    const beforeComma = isLast ? siblings.at(-2) : child;
    const commaAt = beforeComma && this.commaAfter(beforeComma);
    const { text } = this;
    const lead = text.slice(0, child.offset).trimEnd();
    const rest = isLast ? text.slice(endOf(child)) : text.slice(endOf(child), commaAt) + text.slice((commaAt ?? 0) + 1);
    // The line break before the entry may be all that ends a comment.
    const needsBreak = !/^[ \t]*[\r\n]/.test(rest) && !stripComments(`${lead}}`).endsWith('}');
    const head = needsBreak ? text.slice(0, child.offset) : lead;
    const withoutComma = isLast && commaAt !== undefined ? head.slice(0, commaAt) + head.slice(commaAt + 1) : head;
    this.splice(0, text.length, withoutComma + rest);
  }
}
