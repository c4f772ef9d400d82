import type { Environment } from '../base/values.js';
import type { ClientWith } from '../clients/client.js';
import type { HookInput } from '../clients/hook-format.js';
import type { ThriftPaths } from '../disk/paths.js';
import type { MemoryStore } from '../memory/memory-store.js';

export type HookClient = ClientWith<'hooks'>;

/** A hook's flags, named without dashes. A wrong value is reported and then treated as absent. */
export interface HookFlags {
  text(name: string): string | undefined;
  count(name: string, minimum?: number): number | undefined;
  /** Above 0 and at most 100. */
  percent(name: string): number | undefined;
  /** `--name`, `--no-name` or `--name=false`. */
  isOn(name: string): boolean | undefined;
}

export interface HookCall {
  client: HookClient;
  input: HookInput;
  flags: HookFlags;
  /** With `--store-path`, `--meter-path` and `--control-path` applied. */
  paths: ThriftPaths;
  env: Environment;
  now: number;
  /** Set in a process that lives on, which keeps its stores open between calls. By path. */
  stores?: Map<string, MemoryStore>;
  /** Logs a failure that the hook can carry on after. Throwing logs it too, and prints nothing. */
  report(failure: unknown): void;
}
