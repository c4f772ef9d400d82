import type { Environment } from '../base/values.js';
import type { Disk, SourceFile } from './disk.js';

export const CLIENT_IDS = ['claude-code', 'codex', 'gemini', 'cursor', 'windsurf', 'cline', 'copilot'] as const;
export type ClientId = (typeof CLIENT_IDS)[number];

export type Load = 'start' | 'on-demand';

/** Where a client is started. */
export interface Place {
  cwd: string;
  env: Environment;
}

/** A place with its paths resolved, and one view of the disk that all clients share. */
export interface Site extends Place {
  home: string;
  gitRoot: string | undefined;
  /** The main working tree, which differs from `gitRoot` in a linked worktree. */
  mainRoot: string | undefined;
  /** The folders below `cwd` that hold instruction files. Empty when only the start matters. */
  subfolders: readonly string[];
  disk: Disk;
}

/** The end of a file that the client drops without telling the user. */
export interface Cut {
  text: string;
  /** The limit in words, such as "200 lines". */
  limit: string;
}

export interface LoadedFile {
  source: SourceFile;
  load: Load;
  /** What makes the client load it, unless its name alone does. */
  note?: string;
  /** The text as the model gets it. A function, because working it out may need the Markdown parser. */
  sentText: () => string;
  cut?: Cut;
}

/** A file that its author would expect the client to load. */
export interface SkippedFile {
  path: string;
  /** Completes "The client does not load it: ...". */
  reason: string;
  /** The user asked for this, so it is no fault. */
  isIntended?: boolean;
}

export interface Loading {
  /** In the order sent. A file that is sent twice appears twice. */
  files: LoadedFile[];
  skipped: SkippedFile[];
}

export interface Client {
  id: ClientId;
  name: string;
  /** Whether the rules were seen in the client's requests or only read in its documentation. */
  evidence: 'observed' | 'documented';
  load: (site: Site) => Loading;
}
