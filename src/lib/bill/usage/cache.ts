// What usage keeps between runs. A missing, damaged or outdated file only means that the work is done again.
import fs from 'node:fs';
import path from 'node:path';
import { errorMessage } from '../../base/errors.js';
import { packageVersion } from '../../base/package.js';
import type { Site } from '../../clients/client.js';
import { writeAtomically } from '../../disk/files.js';
import { resolvePaths } from '../../disk/paths.js';
import { hashText } from '../../text/fingerprint.js';

/** Raise it when a parser, a price, the tally or the advice changes. */
const CACHE_VERSION = 3;

export class CacheFile<Value> {
  readonly #file: string;
  readonly #version: string;

  /**
   * @param subject what it is about, which names the file.
   * @param inputs what makes it outdated by changing.
   */
  constructor(
    private readonly site: Site,
    subject: unknown,
    inputs: unknown = '',
  ) {
    const zone = [0, 6].map((month) => new Date(2026, month).getTimezoneOffset());
    this.#file = path.join(resolvePaths({}, site.env).home, 'cache', `usage-${hashText(JSON.stringify(subject))}.json`);
    this.#version = hashText(JSON.stringify([CACHE_VERSION, packageVersion(), zone, inputs]));
  }

  read(): Value | undefined {
    try {
      const { version, value } = JSON.parse(fs.readFileSync(this.#file, 'utf8'));
      return version === this.#version ? value : undefined;
    } catch {
      return undefined;
    }
  }

  write(value: Value): Value {
    try {
      writeAtomically(this.#file, JSON.stringify({ version: this.#version, value }), 'private');
    } catch (error) {
      this.site.disk.warnings.add(`${errorMessage(error)} Until then, each run reads every transcript.`);
    }
    return value;
  }
}
