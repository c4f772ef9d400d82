import type { TopicWords } from '../../topics/topic-file.js';
import type { Digest } from './digest.js';

/** A topic as delivery sees it. It need not be on disk, so a plan can be tried before it is applied. */
export interface Topic extends TopicWords {
  /** Its file, from the project's root and with forward slashes. It is also its name in a `Holding`. */
  path: string;
  /** The folder that holds its `.thrift`, in the same form. Empty for the root. */
  folder: string;
  /** For a superproject's topic, whose folder is above the root: the way from there down to the root. */
  rootWithin?: string;
  /** Without the `thrift:` comments. */
  text: string;
  /** Its instruction file was not loaded at the start, so the context has no saving that could bound it. */
  isUnbounded?: boolean;
  digest?: Digest;
}

/** What one context has had of the topics, and what more it may take. */
export interface Holding {
  whole: ReadonlySet<string>;
  named: ReadonlySet<string>;
  /** Each holds a command back only once, even if it was only named then. */
  denied: ReadonlySet<string>;
  /** The client loads its own copy of these at a matching file, so a prompt only names them. */
  leftToClient?: ReadonlySet<string>;
  /** What slim kept out of the context, less the index and Thrift's standing cost. */
  sparedTokens: number;
  /** What topics have cost it since, pushed or opened. */
  spentTokens: number;
}

export const freshHolding = (sparedTokens: number): Holding => ({
  whole: new Set(),
  named: new Set(),
  denied: new Set(),
  sparedTokens,
  spentTokens: 0,
});
