import { Command, Flags } from '@oclif/core';
import { clientsWith, DEFAULT_CLIENT } from '../lib/clients/registry.js';
import type { Hook } from '../lib/hooks/hook.js';
import { runHook } from '../lib/hooks/runner.js';
import { pathFlags } from './flags.js';

/** The flags that the runner reads for every hook. */
export const hookFlags = {
  client: Flags.string({
    summary: 'The client that calls the hook.',
    options: clientsWith('hooks').map(({ id }) => id),
    default: DEFAULT_CLIENT.id,
  }),
  'meter-path': pathFlags['meter-path'],
  'control-path': pathFlags['control-path'],
};

/** A hook's flags are declared for its help alone. The runner parses them, because oclif exits 2 on a wrong one. */
export abstract class HookCommand extends Command {
  protected abstract readonly hook: Hook;

  async run(): Promise<void> {
    this.parsed = true;
    await runHook(this.hook, this.argv);
  }
}
