import path from 'node:path';
import { listed } from '../../audit/names.js';
import type { Tree } from '../../audit/tree.js';
import type { SourceFile } from '../../clients/disk.js';
import { matchPaths } from '../../session/delivery/by-path.js';
import { findDirectives } from '../../text/directives.js';
import { plainPartsOf } from '../../topics/globs.js';
import { wordsOf } from '../../topics/topic-file.js';
import type { Problem } from '../report.js';
import type { Snapshot } from '../repository/snapshot.js';

/** Whether `name`, from the root, is among the files that the globs of a topic or rule in `folder` stand for. */
export const matchesGlobs = (folder: string, globs: readonly string[], name: string): boolean =>
  matchPaths({ folder: folder === '.' ? '' : folder, paths: [...globs] }, [name]) !== undefined;

export class Globs {
  constructor(
    private readonly snapshot: Snapshot,
    private readonly tree: Tree,
  ) {}

  /** A glob of what is built, ignored or in a submodule is not dead: a clone just has no such file yet. */
  isDead(folder: string, glob: string): boolean {
    const { snapshot } = this;
    // Few files hold the glob's plain parts, and only those are worth matching.
    const parts = plainPartsOf(glob);
    const isMatch = (below: string): boolean => {
      if (!parts.every((part) => below.includes(part))) return false;
      const name = path.posix.join(folder, below);
      return matchesGlobs(folder, [glob], name) && snapshot.has(name);
    };
    if (glob.startsWith('!') || snapshot.namesBelow(folder).some(isMatch)) return false;
    const sample = snapshot.pathOf(path.posix.join(folder, glob.replace(/\*+/g, 'x')));
    return !this.tree.isIgnored(sample) && !this.#isInSubmodule(path.dirname(sample));
  }

  #isInSubmodule(folder: string): boolean {
    if (folder.length <= this.snapshot.root.length) return false;
    return this.snapshot.isFile(folder) || this.#isInSubmodule(path.dirname(folder));
  }

  deadInTopic(folder: string, { realPath, text }: SourceFile): Problem[] {
    return findDirectives(text.split('\n')).flatMap((directive) => {
      const dead = wordsOf([directive]).paths?.filter((glob) => this.isDead(folder, glob)) ?? [];
      if (dead.length === 0) return [];
      const problem: Problem = {
        kind: 'dead-glob',
        path: this.snapshot.nameOf(realPath),
        line: directive.from,
        message: `No file matches ${listed(dead)}${folder === '.' ? '' : ` in ${folder}`}.`,
        fix: 'Write the path that those files have now, or delete it from this comment.',
      };
      return [problem];
    });
  }

  /** People list more endings than they use in a client's own rule, so it is dead only if all its globs are. */
  deadRule(folder: string, globs: readonly string[], { realPath, text }: SourceFile): Problem[] {
    if (globs.length === 0 || !globs.every((glob) => this.isDead(folder, glob) && this.isDead('.', glob))) return [];
    return [
      {
        kind: 'dead-rule',
        path: this.snapshot.nameOf(realPath),
        line: text.split('\n').findIndex((line) => line.includes(globs[0] ?? '')) + 1 || 1,
        message: `No file matches ${listed(globs)}, so this rule never loads by itself.`,
        fix: 'Write the path that those files have now, or delete the rule.',
      },
    ];
  }
}
