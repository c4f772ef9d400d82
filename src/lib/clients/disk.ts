import fs from 'node:fs';
import path from 'node:path';
import { errorCode, errorMessage, fileError } from '../base/errors.js';
import { isMissing, readTextFile, realPath, statOrNothing } from '../disk/files.js';
import { guardedIn, type Surroundings } from '../disk/guard.js';
import { type DecodedText, PLAIN_FORM } from '../text/encoding.js';

export interface SourceFile extends DecodedText {
  /** As the client names it, which may be a link. */
  path: string;
  realPath: string;
}

/** Reads each file once. Whatever cannot be read becomes a warning, never an error. */
export class Disk {
  readonly warnings = new Set<string>();
  readonly #files = new Map<string, SourceFile | undefined>();

  constructor(private readonly scope: Surroundings = {}) {}

  /** One that has read nothing yet. */
  fresh(): Disk {
    return new Disk(this.scope);
  }

  /** Returns `file`, for reading or writing. Throws if it is a repository's and leads out of it. */
  guarded(file: string): string {
    return guardedIn(this.scope, file);
  }

  /** From now on the file reads as this text, to work out what a change would do. */
  pretend(file: string, text: string): void {
    this.#files.set(file, { text, form: PLAIN_FORM, path: file, realPath: realPath(file) });
  }

  read(file: string): SourceFile | undefined {
    if (!this.#files.has(file)) this.#files.set(file, this.#readFresh(file));
    return this.#files.get(file);
  }

  isFile(file: string): boolean {
    return statOrNothing(file)?.isFile() === true;
  }

  /** The paths to try for these names. A disk that knows all its files leaves out those that it lacks. */
  pathsIn(folder: string, names: readonly string[]): string[] {
    return names.map((name) => path.join(folder, name));
  }

  /** Those of `files` that exist and hold more than white space. */
  readAll(files: readonly string[]): SourceFile[] {
    return files.flatMap((file) => this.read(file) ?? []).filter(({ text }) => text.trim() !== '');
  }

  entries(folder: string): fs.Dirent[] {
    try {
      const isFolder = fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory();
      return isFolder ? fs.readdirSync(this.guarded(folder), { withFileTypes: true }) : [];
    } catch (error) {
      if (!isMissing(error)) this.warnings.add(fileError('read', folder, error).message);
      return [];
    }
  }

  /** Every file below `folder` whose name matches, sorted. Links are followed, as the clients follow them. */
  filesBelow(folder: string, name: RegExp, visited = new Set<string>()): string[] {
    const entries = this.entries(folder);
    if (entries.length === 0) return [];
    const real = realPath(folder);
    if (visited.has(real)) {
      this.warnings.add(`${folder} links to a folder that was already read. Remove the link if it is a loop.`);
      return [];
    }
    visited.add(real);
    return entries
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .flatMap((entry) => {
        const file = path.join(folder, entry.name);
        const isFolder = entry.isSymbolicLink() ? statOrNothing(file)?.isDirectory() : entry.isDirectory();
        if (isFolder) return this.filesBelow(file, name, visited);
        return name.test(entry.name) ? [file] : [];
      });
  }

  #readFresh(file: string): SourceFile | undefined {
    try {
      // Most names that a client tries do not exist, and throwing is the slow way to learn that.
      const stats = fs.statSync(file, { throwIfNoEntry: false });
      const decoded = stats && !stats.isDirectory() ? readTextFile(this.guarded(file)) : undefined;
      return decoded && { ...decoded, path: file, realPath: realPath(file) };
    } catch (error) {
      const isAbsent = isMissing(error) || errorCode(error) === 'ENAMETOOLONG';
      if (!isAbsent) this.warnings.add(errorMessage(fileError('read', file, error)));
      return undefined;
    }
  }
}
