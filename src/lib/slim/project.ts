import fs from 'node:fs';
import path from 'node:path';
import { fileError, ThriftError } from '../base/errors.js';
import type { Environment } from '../base/values.js';
import { removeAbandonedDrafts } from '../disk/drafts.js';
import { isMissing, readTextFile, writeAtomically } from '../disk/files.js';
import { findCheckout } from '../disk/git.js';
import { guarded, linksOnTheWay } from '../disk/guard.js';
import { askGit } from '../disk/run-git.js';
import { findBelow } from '../disk/walk.js';
import type { DecodedText } from '../text/encoding.js';
import {
  type AnyRecord,
  readRecords,
  recordPath,
  renderRecords,
  SLIM_FOLDERS,
  topicsFolder,
} from '../topics/record.js';

/** One `.thrift` or `.thrift/local`. */
export interface SlimFolder {
  /** The folder that holds `.thrift`, from the project's root. `.` for the root. */
  folder: string;
  slimFolder: string;
}

const IN_PRIVATE_FOLDER = /^(?:.*\/)?\.thrift\/local(?=\/)/;

/**
 * The only way in which slim touches a project. Paths start at its root, and may come from a cloned record or
 * index, so none may pass through a link: even one that stays inside could have slim overwrite the user's code.
 */
export class Project {
  /** @param root a real path. */
  constructor(
    readonly root: string,
    private readonly env: Environment,
  ) {}

  /** Throws if the file, or a folder above it, is a link. */
  locate(file: string): string {
    const place = path.join(this.root, file);
    const [link] = linksOnTheWay(this.root, place);
    if (link === undefined) return guarded(this.root, place);
    const message = `${link} is a link, and slim keeps its files inside the project. Replace it with a real file or folder.`;
    throw new ThriftError('slim_link', message);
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
    const privateFolder = IN_PRIVATE_FOLDER.exec(file)?.[0];
    if (privateFolder) writeAtomically(this.locate(`${privateFolder}/.gitignore`), '*\n', 'private');
    writeAtomically(this.locate(file), content, privateFolder ? 'private' : 'shared');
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

  /** The files that match anywhere in this repository, but not in its dependencies or in other repositories. */
  find(patterns: readonly string[]): string[] {
    const own = findCheckout(this.root)?.root;
    const isOwn = (file: string): boolean => findCheckout(path.join(this.root, file, '..'))?.root === own;
    return findBelow(this.root, [...patterns]).filter(isOwn);
  }

  /** Everything in a topics' folder, whoever put it there. */
  topicPaths({ folder, slimFolder }: SlimFolder): string[] {
    const topics = path.posix.join(folder, topicsFolder(slimFolder));
    return this.list(topics).map((name) => `${topics}/${name}`);
  }

  records({ folder, slimFolder }: SlimFolder): AnyRecord[] {
    this.locate(path.posix.join(folder, recordPath(slimFolder)));
    return readRecords(path.join(this.root, folder), slimFolder);
  }

  /** Drops the record whose source is `source`, and stores `record`. Writes only if that changes anything. */
  replaceRecord(place: SlimFolder, source: string, record?: AnyRecord): void {
    const before = this.records(place);
    const files = before.filter((one) => one.source !== source && one.source !== record?.source).concat(record ?? []);
    const file = path.posix.join(place.folder, recordPath(place.slimFolder));
    if (renderRecords(files) === renderRecords(before)) return;
    if (files.length === 0) this.remove(file);
    else this.write(file, renderRecords(files));
  }

  /** Takes away what a killed write left, and then the folders that are empty. */
  tidy(place: SlimFolder): void {
    removeAbandonedDrafts(this.locate(path.posix.join(place.folder, topicsFolder(place.slimFolder))));
    for (const name of [SLIM_FOLDERS.private, SLIM_FOLDERS.shared].flatMap((one) => [topicsFolder(one), one])) {
      const folder = path.posix.join(place.folder, name);
      if (name === SLIM_FOLDERS.private && this.list(folder).join() === '.gitignore')
        this.remove(`${folder}/.gitignore`);
      this.removeIfEmpty(folder);
    }
  }

  removeIfEmpty(folder: string): void {
    try {
      fs.rmdirSync(this.locate(folder));
    } catch {
      // It is in use, or was never made.
    }
  }

  /** False outside a repository, and without git. */
  isIgnored(file: string): boolean {
    return askGit(this.root, this.env, ['check-ignore', '--quiet', '--', `./${file}`]) !== undefined;
  }
}
