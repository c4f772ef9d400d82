import type { Environment } from '../base/values.js';
import type { Contents, Search, TranscriptFile } from './contents-format.js';
import type { Disk, SourceFile } from './disk.js';
import type { Hooks } from './hook-format.js';
import type { OneShot } from './one-shot.js';
import type { SaidFormat } from './said-format.js';
import type { Declared, Definition, McpServer, Plugin, ServerOffer, ServerText, Target } from './standing-format.js';
import type { Switch } from './switch.js';
import type { TranscriptFormat } from './transcript-format.js';
import type { CacheLifetime, InForce } from './tuning-format.js';

/** As in `--client`, and the name of the client's folder here and of its wiring in hooks/. */
export type ClientId = string;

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

/** Where a client keeps its transcripts. */
export interface History {
  /** The folder that its transcripts lie below. */
  configFolder(site: Site): string;
  /** At least the transcripts of the sessions started in or below a project's folders. */
  find(site: Site, folders: readonly string[], search?: Search): TranscriptFile[];
  /** Whether a transcript that names another folder, or none, is the project's all the same. */
  isFiledUnder?(file: TranscriptFile, folders: readonly string[], startFolder: string | undefined): boolean;
  contents: Contents;
  /** Whether the session that started this process has a transcript. Undefined if that cannot be told. */
  hasOwnSession?(site: Site): boolean | undefined;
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
  /** Of the files that make the client load it. */
  globs?: readonly string[];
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

export interface Pitfall {
  kind: 'skipped' | 'scope';
  path: string;
  /** Whole sentences. */
  message: string;
}

export interface Loading {
  /** In the order sent. A file that is sent twice appears twice. */
  files: LoadedFile[];
  skipped: SkippedFile[];
}

/** What a client loads. Names are relative to a folder of the project, with forward slashes. */
export interface Instructions {
  /** For a client without `setup`: folders in the user's home, any of which shows that it is installed. */
  homeFolders?: readonly string[];
  /** Whether the rules were seen in the client's requests or only read in its documentation. */
  evidence: 'observed' | 'documented';
  /** The files that it looks for by name, the usual one first. */
  entryFiles: readonly string[];
  ruleFolders?: readonly string[];
  /** What a scoped rule follows: its tools for reading and editing, and a plain `cat`. Default: the first two. */
  loadsRulesAt?: readonly ('read' | 'edit' | 'cat')[];
  /** A folder of its own from which it loads no instructions. */
  settingsFolder?: string;
  /** The user's own entry files, which it loads in every project. They need not exist. */
  globalFiles?(site: Site): string[];
  load(site: Site): Loading;
  /** An entry file's text as the model gets it. Absent where nothing but outer white space is dropped. */
  sentTextOf?(text: string): string;
  /** The names that a text imports, of those for which `exists` holds. */
  importsOf?(text: string, exists: (name: string) => boolean): string[];
  /** It reads every file as UTF-8, however the file was saved. */
  assumesUtf8?: boolean;
  /** Files that their author would expect it to treat otherwise. The audit asks; hooks do not. */
  pitfalls?(site: Site, loading: Loading): Pitfall[];
  /** Where it keeps its own notes on the project. Undefined when they are switched off. */
  autoMemoryFolder?(site: Site): string | undefined;
}

/** All that is switched on. */
export interface Inventory {
  definitions: Definition[];
  servers: McpServer[];
  /** Those that run when a session starts, named by their command lines. */
  hooks: Declared[];
  plugins: Plugin[];
  /** The names of those that hooks, agents or settings call on, which leaves no use in a transcript. */
  reliedOn?: string[];
  /** The files of the skills and commands that the user can call, whether requests list them or not. */
  promptFiles?(): string[];
  /** Instructions that plugins or settings bring. */
  otherFiles?: (LoadedFile & { plugin?: string })[];
}

export interface Carried extends Pick<Inventory, 'definitions'> {
  files: LoadedFile[];
  hasServerInstructions: boolean;
}

/** What stands in its requests beside the instruction files. */
export interface Standing {
  inventory(site: Site): Inventory;
  /** The client's words around one instruction file. */
  fileFrame?(file: LoadedFile): string;
  /** The tokens of its words that belong to no one item, such as the heading of a list. */
  sharedTokens?(site: Site, contents: Carried): number;
  serverText?(site: Site, server: McpServer, offer: ServerOffer): ServerText;
  /** Its transcripts name each of these that a session was offered. */
  recordsListsOf?: readonly ('skill' | 'agent' | 'mcp')[];
  /** Its transcripts hold a server's instructions, but not the server's tools. */
  recordsNoTools?: boolean;
  /** How to switch it off for this user and project alone, or why that cannot be done. */
  switchFor?(site: Site, target: Target): Switch | string;
}

export interface Notebook {
  agent: string;
  /** What the agent's `memory:` field must say for this notebook to load. */
  memory: 'project' | 'local' | 'user';
  /** The agent's definition, if it says so. Without one, the client never loads the notebook. */
  definition: string | undefined;
  file: LoadedFile;
}

export interface Agents {
  /** The built-in sub-agents that get no instruction files. */
  bare: readonly string[];
  /** Where a project keeps its agents' notebooks. */
  notebooksFolder: string;
  notebooks(site: Site): Notebook[];
  /** How the client spells the folder of the agent whose name passes, if it loads that agent's notebook. */
  notebookFolderName(site: Site, isAgent: (name: string) => boolean): string | undefined;
}

/** How a client carries Thrift's MCP tools. Without this part, it sends whole schemas as they are. */
export interface Costs {
  /** Whether it sends only a tool's name until the model asks for the rest. */
  defersSchemas?(env: Environment): boolean;
  /** Whether Thrift runs as its plugin. */
  isPlugin?(env: Environment): boolean;
  addedTokensPerSchema?: number;
}

export interface EnabledPlugin {
  id: string;
  /** Enabled in the user's settings, and not only in this project's. */
  isEverywhere: boolean;
  /** The script that its hooks run. Undefined if it is not installed. */
  launcher?: string;
  /** The plugin of thrift-memory 0.0.7, which has the same id. */
  isOld: boolean;
  installCommand: string;
  uninstallCommand: string;
}

/** The user's own settings. The wiring names this machine's paths, so none of it goes in a project. */
export interface ConfigFiles {
  folder: string;
  hooksFile?: string;
  /** Where it loads the wiring's script from, if it has no table of hooks. */
  scriptFile?: string;
  serverFile: string;
}

/** How a client's table of hooks differs from the usual one, which has groups of handlers. */
export interface HookTable {
  /** It has no groups: each handler carries its own matcher. */
  isFlat?: boolean;
  /** What a new file must say beside the hooks. */
  header?: Record<string, unknown>;
  /** An earlier release wired only the server, so having no hooks is outdated and not broken. */
  wasUnwired?: boolean;
}

export interface Setup {
  /** Its name on PATH, which `init --client` takes too. */
  program: string;
  configFiles(site: Site): ConfigFiles;
  /** The key of its table of MCP servers in JSON. Default: `mcpServers`. */
  serversKey?: string;
  /** Its JSON may have a comma before a closing bracket. */
  takesTrailingCommas?: boolean;
  hookTable?: HookTable;
  /** What the user must still do once hooks are written. */
  afterwards?: string;
  /** The handler by which the running MCP server answers a hook, at the events where it can. */
  servedHook?(event: string, hook: string, server: string): object | undefined;
  findPlugin?(site: Site): EnabledPlugin | undefined;
  /** The value that its settings give a variable in a hook's environment. */
  hookVariable?(site: Site, name: string): string | undefined;
  /** The name of the setting that turns all hooks off here, if one does. */
  hooksBlockedBy?(site: Site): string | undefined;
  /** What it needs behind the proxy, besides the base URL of Anthropic's SDKs. */
  behindProxy?: { notes: string[] };
}

/** Its own rules that load at a matching file. Slim can keep copies of topics there. */
export interface NativeRules {
  /** With forward slashes. */
  folder: string;
  extension: string;
  /** It reads that folder only at the repository's root. */
  isRootOnly?: boolean;
  /** It reads a rule's globs as Thrift does. Any other client gets plain patterns, without braces. */
  readsAsGitignore?: boolean;
  /** The lines between the two `---`. */
  frontMatter(globs: readonly string[]): string[];
}

export interface CompactionSetting {
  /** In tokens of real context, and Infinity if it never compacts. The window defaults to the usual model's. */
  inForce(site: Site, model?: string, windowTokens?: number): InForce<number>;
  /** The changes to the user's own settings that make it compact there. */
  switches(site: Site, tokens: number): Switch[];
  /** The models for which the settings name a point of their own. */
  namedModels?(site: Site): string[];
  /** Where it compacts its usual model when nothing is set. */
  defaultTokens: number;
  /** It ignores a setting outside these. */
  minTokens: number;
  maxTokens: number;
  /** Why the point is set only for a user who names this client. A whole sentence. */
  caution?: string;
}

export interface CacheSetting {
  inForce(site: Site): InForce<CacheLifetime>;
  switches(site: Site, lifetime: CacheLifetime): Switch[];
}

/** The settings that `thrift tune` reads and sets. */
export interface Tuning {
  compaction: CompactionSetting;
  cache?: CacheSetting;
}

/** All that Thrift knows about one client. A part that the client lacks is absent. */
export interface Client {
  id: ClientId;
  name: string;
  /** Matches the name that it gives in an MCP handshake. */
  handshake: RegExp;
  /** Whether a hook call shows that it comes from this client. Some clients run the hooks wired for another. */
  isCaller?(payload: Record<string, unknown>, env: Environment): boolean;
  instructions: Instructions;
  standing?: Standing;
  agents?: Agents;
  hooks?: Hooks;
  transcript?: TranscriptFormat;
  history?: History;
  said?: SaidFormat;
  costs?: Costs;
  setup?: Setup;
  tuning?: Tuning;
  oneShot?: OneShot;
  nativeRules?: NativeRules;
}

export type ClientWith<Part extends keyof Client> = Client & Required<Pick<Client, Part>>;
