import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileError, ThriftError } from '../base/errors.js';
import { packageRoot } from '../base/package.js';
import type { Environment } from '../base/values.js';
import { isMissing, readTextFile, writeAtomically } from '../disk/files.js';
import type { DecodedText } from '../text/encoding.js';
import {
  RECORD_VERSION,
  readRecords,
  recordPath,
  SHELVES,
  type Shelf,
  type SlimRecord,
  topicsFolder,
} from '../topics/record.js';

const isPrivate = (file: string): boolean => file.startsWith(`${SHELVES.private}/`);

/**
 * The only way in which slim touches a project. Paths start at its root, and may come from a cloned record or
 * index, so none may pass through a link: that could lead anywhere.
 */
export class Project {
  /** @param root a real path. */
  constructor(
    readonly root: string,
    private readonly env: Environment,
  ) {}

  /** Throws if the file, or a folder above it, is a link. */
  locate(file: string): string {
    let place = this.root;
    for (const segment of file.split('/')) {
      place = path.join(place, segment);
      let isLink = false;
      try {
        isLink = fs.lstatSync(place).isSymbolicLink();
      } catch (error) {
        if (!isMissing(error)) throw fileError('read', place, error);
      }
      if (isLink || segment === '..') {
        const message = `${place} is a link, and slim keeps its files inside the project. Replace it with a real file or folder.`;
        throw new ThriftError('slim_link', message);
      }
    }
    return place;
  }

  read(file: string): DecodedText | undefined {
    return readTextFile(this.locate(file));
  }

  /** For a file that `read` has accepted. */
  readBytes(file: string): Buffer {
    try {
      return fs.readFileSync(this.locate(file));
    } catch (error) {
      throw fileError('read', path.join(this.root, file), error);
    }
  }

  write(file: string, content: string | Buffer): void {
    if (isPrivate(file)) writeAtomically(this.locate(`${SHELVES.private}/.gitignore`), '*\n', 'private');
    writeAtomically(this.locate(file), content, isPrivate(file) ? 'private' : 'shared');
  }

  remove(file: string): void {
    try {
      fs.rmSync(this.locate(file), { force: true });
    } catch (error) {
      throw fileError('write', path.join(this.root, file), error);
    }
  }

  private list(folder: string): string[] {
    try {
      return fs.readdirSync(this.locate(folder));
    } catch (error) {
      if (isMissing(error)) return [];
      throw fileError('read', path.join(this.root, folder), error);
    }
  }

  /** Everything in a shelf's topics folder, whoever put it there. */
  topicPaths(shelf: Shelf): string[] {
    return this.list(topicsFolder(shelf)).map((name) => `${topicsFolder(shelf)}/${name}`);
  }

  records(shelf?: Shelf): SlimRecord[] {
    return (shelf ? [shelf] : Object.values(SHELVES)).flatMap((one) => {
      this.locate(recordPath(one));
      return readRecords(this.root, one);
    });
  }

  /** Drops the record of `source`, and stores `record` on the shelf that its topics are on. */
  replaceRecord(source: string, record?: SlimRecord): void {
    const home = record?.topics.some((topic) => isPrivate(topic.path)) ? SHELVES.private : SHELVES.shared;
    for (const shelf of Object.values(SHELVES)) {
      const before = this.records(shelf);
      const files = before
        .filter((one) => one.source !== source && one.source !== record?.source)
        .concat(record && shelf === home ? [record] : []);
      files.sort((one, other) => (one.source < other.source ? -1 : 1));
      if (JSON.stringify(files) === JSON.stringify(before)) continue;
      if (files.length === 0) this.remove(recordPath(shelf));
      else this.write(recordPath(shelf), `${JSON.stringify({ version: RECORD_VERSION, files }, undefined, 2)}\n`);
    }
  }

  /** A write that was killed leaves its temporary file: the topic's name and a number. */
  removeUnfinished(topics: readonly string[]): void {
    for (const file of Object.values(SHELVES).flatMap((shelf) => this.topicPaths(shelf))) {
      if (topics.includes(/^(.+)\.\d{5,10}$/.exec(file)?.[1] ?? '')) this.remove(file);
    }
  }

  /** Takes away the folders that slim made, once nothing is left in them. */
  tidy(): void {
    for (const folder of [SHELVES.private, SHELVES.shared].flatMap((shelf) => [topicsFolder(shelf), shelf])) {
      const names = this.list(folder).join('/');
      if (folder === SHELVES.private && names === '.gitignore') this.remove(`${folder}/.gitignore`);
      try {
        fs.rmdirSync(this.locate(folder));
      } catch {
        // It is in use, or was never made.
      }
    }
  }

  /** False outside a repository, and without git. */
  isIgnored(file: string): boolean {
    // Windows looks for a program in the working folder first, so that must not be the project.
    const options = { cwd: packageRoot(), env: this.env, stdio: 'ignore' } as const;
    return spawnSync('git', ['-C', this.root, 'check-ignore', '--quiet', '--', `./${file}`], options).status === 0;
  }
}
