import type { HookReply } from '../clients/hook-format.js';
import type { HookCall } from '../session/call.js';

export type { HookCall, HookReply };

/** The default export of each file in ./entries, which the build turns into dist/hooks/<name>.cjs. */
export interface Hook {
  /** The command's name, and the file's. */
  name: string;
  /** `plain` is for events whose client pastes stdout in as it is. Default: `json`. */
  format?: 'json' | 'plain';
  /** Undefined prints nothing. The hook consults the owner's controls itself, through `allowanceFor`. */
  run(call: HookCall): HookReply | undefined;
  /** Hooks that answer the same event in the same call. Each is switched off, and fails, by itself. */
  alongside?(call: HookCall): Hook[];
}
