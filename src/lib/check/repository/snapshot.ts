// The clients' own loading rules run on this disk. It holds the repository and nothing else, so neither a home
// folder nor an ignored file can change an answer, and a commit is read just as the working tree is.

import type { Dirent } from 'node:fs';
import path from 'node:path';
import { ThriftError } from '../../base/errors.js';
import { remembered } from '../../base/values.js';
import type { Site } from '../../clients/client.js';
import { Disk, type SourceFile } from '../../clients/disk.js';
import { portablePath } from '../../disk/paths.js';
import { type DecodedText, decodeText } from '../../text/encoding.js';

/** A name is a path from the root, with forward slashes. */
export interface Contents {
  names: readonly string[];
  /** Undefined unless it is a link. */
  targetOf(name: string): string | undefined;
  read(name: string): DecodedText | undefined;
  isDeleted?(name: string): boolean;
  /** Whether git has the second as it stands, and not the first at all. */
  isLeftOutOf?(name: string, other: string): boolean;
}

const MAX_LINKS = 20;

const parentOf = (name: string): string => name.slice(0, Math.max(0, name.lastIndexOf('/'))) || '.';

function countBefore(sorted: readonly string[], bound: string): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as string) < bound) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Snapshot extends Disk {
  /** Why a file could not be read, by its name. */
  readonly faults = new Map<string, string>();
  readonly names: readonly string[];
  readonly #files: ReadonlySet<string>;
  readonly #folders = new Set(['.']);
  readonly #sources = new Map<string, SourceFile | undefined>();
  readonly #paths = new Map<string, Map<string, string[]>>();
  readonly #listings = new Map<string, string[]>();

  constructor(
    readonly root: string,
    private readonly contents: Contents,
  ) {
    super();
    this.#files = new Set(contents.names);
    this.names = [...this.#files].sort();
    for (const name of this.names) {
      for (let folder = path.posix.dirname(name); !this.#folders.has(folder); folder = path.posix.dirname(folder))
        this.#folders.add(folder);
    }
  }

  nameOf(file: string): string {
    // Nearly all are plain paths below the root.
    const isPlain = path.sep === '/' && file.startsWith(`${this.root}/`) && !/\/\.{0,2}(\/|$)/.test(file);
    return isPlain ? file.slice(this.root.length + 1) : portablePath(this.root, file) || '.';
  }

  pathOf(name: string): string {
    return path.resolve(this.root, name);
  }

  isLeftOutOf(name: string, other: string): boolean {
    return this.contents.isLeftOutOf?.(name, other) ?? false;
  }

  /** Git goes on listing a file that was deleted, until that is added. */
  has(name: string): boolean {
    return this.#files.has(name) && !this.contents.isDeleted?.(name);
  }

  hasFolder(name: string): boolean {
    return this.#folders.has(name);
  }

  /** As it would be with these texts written. */
  with(texts: ReadonlyMap<string, string>): Snapshot {
    return new Snapshot(this.root, {
      names: [...this.names, ...texts.keys()],
      targetOf: (name) => this.contents.targetOf(name),
      read: (name) => (texts.has(name) ? decodeText(Buffer.from(texts.get(name) ?? '')) : this.contents.read(name)),
    });
  }

  /** Where a client is started by someone with no settings and no files of their own. */
  siteIn(folder: string, subfolders: readonly string[] = []): Site {
    return {
      cwd: this.pathOf(folder),
      env: {},
      home: this.pathOf('.git/no-home'),
      gitRoot: this.root,
      mainRoot: this.root,
      subfolders: subfolders.map((name) => this.pathOf(name)),
      disk: this,
    };
  }

  /** Each client asks for its names in every folder above it, so each is looked for only once. */
  override pathsIn(folder: string, names: readonly string[]): string[] {
    const known = remembered(this.#paths, folder, () => new Map<string, string[]>());
    const find = (name: string): string[] =>
      super.pathsIn(folder, [name]).filter((file) => this.#follow(this.nameOf(file)) !== undefined);
    return names.flatMap((name) => remembered(known, name, () => find(name)));
  }

  override isFile(file: string): boolean {
    return this.#files.has(this.#follow(this.nameOf(file)) ?? '');
  }

  override read(file: string): SourceFile | undefined {
    return remembered(this.#sources, file, () => this.#readFresh(file));
  }

  /** Only skills and agents are found this way, and a commit is never asked for those. */
  override entries(folder: string): Dirent[] {
    const isOwn = (file: string): boolean => this.#follow(this.nameOf(file)) !== undefined;
    return isOwn(folder) ? super.entries(folder).filter(({ name }) => isOwn(path.join(folder, name))) : [];
  }

  override filesBelow(folder: string, name: RegExp, visited = new Set<string>()): string[] {
    const real = this.#follow(this.nameOf(folder));
    if (real === undefined || !this.#folders.has(real) || visited.has(real)) return [];
    visited.add(real);
    return this.namesBelow(real).flatMap((below) => {
      const file = path.join(folder, below);
      if (!this.isFile(file)) return this.filesBelow(file, name, visited);
      return name.test(path.basename(file)) ? [file] : [];
    });
  }

  /** As paths from that folder. */
  namesBelow(folder: string): readonly string[] {
    if (folder === '.') return this.names;
    // The names are sorted, and `0` follows `/`.
    const [from, to] = [`${folder}/`, `${folder}0`].map((bound) => countBefore(this.names, bound));
    return remembered(this.#listings, folder, () =>
      this.names.slice(from, to).map((name) => name.slice(folder.length + 1)),
    );
  }

  /** The name without links. Undefined if the repository has no such file or folder. */
  #follow(name: string, links = 0): string | undefined {
    if (this.#folders.has(name)) return name;
    let first = name;
    while (!this.#folders.has(parentOf(first))) first = parentOf(first);
    if (!this.#files.has(first) || links > MAX_LINKS) return undefined;
    const target = this.contents.targetOf(first);
    if (target === undefined) return first === name ? name : undefined;
    return this.#follow(
      this.nameOf(path.resolve(this.root, first, '..', target, `.${name.slice(first.length)}`)),
      links + 1,
    );
  }

  #readFresh(file: string): SourceFile | undefined {
    const real = this.#follow(this.nameOf(file));
    if (real === undefined || !this.#files.has(real)) return undefined;
    try {
      const decoded = this.contents.read(real);
      return decoded && { ...decoded, path: file, realPath: this.pathOf(real) };
    } catch (error) {
      if (!(error instanceof ThriftError)) throw error;
      this.faults.set(real, error.message.replace(this.pathOf(real), real));
      return undefined;
    }
  }
}
