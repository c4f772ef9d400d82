// What a slim must know of the repository's other files. It is read once, however many files are slimmed.
import path from 'node:path';
import type { Environment } from '../base/values.js';
import { statOrNothing } from '../disk/files.js';
import { askGit, recordsOf } from '../disk/run-git.js';
import { fitsGlob } from '../topics/glob-match.js';
import { findIncomingLinks, type IncomingLink } from './incoming-links.js';
import type { Project } from './project.js';

export class RepositoryFiles {
  private listed?: string[];
  private links?: Map<string, IncomingLink[]>;

  constructor(
    private readonly project: Project,
    private readonly env: Environment,
  ) {}

  /** Those that a clone would have, as check sees them. */
  private get names(): string[] {
    if (this.listed) return this.listed;
    const output = askGit(this.project.root, this.env, [
      'ls-files',
      '-z',
      '--cached',
      '--others',
      '--exclude-standard',
    ]);
    this.listed = output ? recordsOf(output).sort() : this.project.find(['**']);
    return this.listed;
  }

  /** @param folder where the glob starts, from the root. */
  hasMatch(folder: string, glob: string): boolean {
    const prefix = folder === '.' ? '' : `${folder}/`;
    return this.names.some(
      (name) =>
        name.startsWith(prefix) &&
        fitsGlob(glob.normalize('NFC'), name.slice(prefix.length).normalize('NFC')) &&
        statOrNothing(path.join(this.project.root, name))?.isFile(),
    );
  }

  linksTo(source: string): IncomingLink[] {
    this.links ??= findIncomingLinks(this.project.root, this.names);
    return (this.links.get(source) ?? []).filter(({ file }) => file !== source);
  }
}
