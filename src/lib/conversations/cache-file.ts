// A file of the cache. One that is missing, damaged or outdated only means that the work is done again.
import fs from 'node:fs';
import path from 'node:path';
import { errorMessage } from '../base/errors.js';
import { packageVersion } from '../base/package.js';
import type { Site } from '../clients/client.js';
import { writeDisposable } from '../disk/files.js';
import { resolvePaths } from '../disk/paths.js';
import { hashText } from '../text/fingerprint.js';

/** Raise it when a parser, a price or anything that is remembered changes. */
const CACHE_VERSION = 8;

interface Format {
  serialize(value: unknown): string | Buffer;
  deserialize(bytes: Buffer): unknown;
}

const JSON_FORMAT: Format = { serialize: JSON.stringify, deserialize: (bytes) => JSON.parse(bytes.toString()) };

let version: string | undefined;

export const cacheFolderOf = (site: Site): string =>
  path.join(resolvePaths({}, site.env).home, 'cache', 'conversations');

export class CacheFile<Value> {
  readonly #file: string;

  /** @param subject what it is about, which names the file. */
  constructor(
    private readonly site: Site,
    subject: string,
    private readonly format: Format = JSON_FORMAT,
  ) {
    this.#file = path.join(cacheFolderOf(site), hashText(subject));
    version ??= `${CACHE_VERSION} ${packageVersion()}`;
  }

  read(): Value | undefined {
    try {
      const [writtenBy, value] = this.format.deserialize(fs.readFileSync(this.#file)) as [string, Value];
      return writtenBy === version ? value : undefined;
    } catch {
      return undefined;
    }
  }

  /** False if it failed. */
  write(value: Value): boolean {
    try {
      writeDisposable(this.#file, this.format.serialize([version, value]));
      return true;
    } catch (error) {
      const cause = errorMessage((error as Error).cause).split(',')[0];
      this.site.disk.warnings.add(
        `Cannot write to ${path.dirname(this.#file)} (${cause}). Until that is repaired, each run reads every transcript.`,
      );
      return false;
    }
  }

  remove(): void {
    try {
      fs.rmSync(this.#file, { force: true });
    } catch {
      // Writing the index fails next, and says why.
    }
  }
}
