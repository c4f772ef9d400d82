import { Flags } from '@oclif/core';
import { countFlag } from '../cli/flags.js';
import { HookCommand, hookFlags } from '../cli/hook-command.js';
import contextWatch from '../lib/hooks/entries/context-watch.js';
import { DEFAULT_STEPS } from '../lib/session/watch/steps.js';

export default class ContextWatch extends HookCommand {
  static override summary = 'Hook: have the agent save lasting decisions as its context fills.';
  static override description =
    'Runs on every prompt, with the hook JSON on stdin, and inside tool-context after tool calls. Each time the context grows past a step, it asks the agent to save new facts under the tag session:<id> and to suggest /compact. The step is --step-pct of the window, at least --min-step-tokens and at most --max-step-pct. It always exits 0.';
  static override examples = [
    '<%= config.bin %> <%= command.id %> < hook-input.json',
    '<%= config.bin %> <%= command.id %> --step-pct 10 --min-step-tokens 40000 < hook-input.json',
  ];
  static override flags = {
    'step-pct': countFlag({ summary: 'The step, as a percentage of the window.', default: DEFAULT_STEPS.stepPct }),
    'min-step-tokens': countFlag({ summary: 'The smallest step.', default: DEFAULT_STEPS.minStepTokens }),
    'max-step-pct': countFlag({
      summary: 'The largest step, as a percentage of the window.',
      default: DEFAULT_STEPS.maxStepPct,
    }),
    'window-tokens': countFlag({ summary: "The model's window. Default: inferred from the transcript." }),
    'state-path': Flags.string({
      summary: 'Where steps are recorded. Default: ~/.thrift/context-watch.',
      helpValue: 'FOLDER',
    }),
    ...hookFlags,
  };

  protected readonly hook = contextWatch;
}
