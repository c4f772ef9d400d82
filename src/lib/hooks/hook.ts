import type { Environment } from '../base/values.js';
import type { ThriftPaths } from '../disk/paths.js';
import type { HookFlags } from './flags.js';
import type { HookInput } from './input.js';

export const HOOK_CLIENTS = ['claude-code', 'codex', 'gemini'] as const;
export type HookClient = (typeof HOOK_CLIENTS)[number];

export interface HookCall {
  client: HookClient;
  input: HookInput;
  flags: HookFlags;
  /** With `--store-path`, `--meter-path` and `--control-path` applied. */
  paths: ThriftPaths;
  env: Environment;
  now: number;
  /** Logs a failure that the hook can carry on after. Throwing logs it too, and prints nothing. */
  report(failure: unknown): void;
}

export interface HookReply {
  /** For the model. Keep it within `fitsClient`, or the runner cuts it at a line end. */
  context?: string;
  /** For the user alone, as `systemMessage`. */
  notice?: string;
  /** Replaces the tool's whole input. Only Claude Code's PreToolUse takes it. */
  updatedInput?: Record<string, unknown>;
}

/** The default export of each file in ./entries, which the build turns into dist/hooks/<name>.cjs. */
export interface Hook {
  /** The command's name, and the file's. */
  name: string;
  /** `plain` is for events whose client pastes stdout in as it is. Default: `json`. */
  format?: 'json' | 'plain';
  /** Undefined prints nothing. The hook consults the owner's controls itself, through `allowanceFor`. */
  run(call: HookCall): HookReply | undefined;
}
