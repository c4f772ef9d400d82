import { Args, Flags } from '@oclif/core';
import {
  assumedPricing,
  DEFAULT_MODEL,
  DEFAULT_REQUESTS_PER_CONTEXT,
  type Pricing,
} from '../../lib/accounting/prices/pricing.js';
import { requireCount } from '../../lib/base/values.js';
import { userHome } from '../../lib/disk/paths.js';
import { Panel, type PanelOptions } from '../../lib/panel/panel.js';
import { PERIODS, type Period, startOf } from '../../lib/panel/periods.js';
import type { Narrowing, Summary } from '../../lib/panel/views.js';
import { ThriftCommand } from '../command.js';
import { countFlag, type PathFlagValues, pathsFrom } from '../flags.js';
import { progressReporter } from '../progress.js';

export const memoryIdArg = Args.string({
  description: "The memory's id, or any unambiguous start of it.",
  required: true,
  ignoreStdin: true,
});

export const agentArg = Args.string({ description: "The agent's id.", required: true, ignoreStdin: true });

export const narrowingFlags = {
  project: Flags.string({ summary: 'Only this project: its folder, its name, or "unattributed".', helpValue: 'DIR' }),
  period: Flags.option({ options: PERIODS })({ summary: 'Only these days, up to today.', exclusive: ['since'] }),
  since: countFlag({ summary: 'Only from this time on, in milliseconds since 1970.', helpValue: 'MS' }),
};

export function narrowingFrom({ project, period = 'all', since }: Narrowing & { period?: Period }): Narrowing {
  return { project, since: since ?? startOf(period, Date.now()) };
}

export const pricingFlags = {
  model: Flags.string({
    summary: `The model whose list prices the money estimate uses. Default: as in your history, else ${DEFAULT_MODEL}.`,
    helpValue: 'ID',
  }),
  requests: countFlag({
    summary: `The requests that it assumes in one context. Default: as in your history, else ${DEFAULT_REQUESTS_PER_CONTEXT}.`,
    parse: async (input) => requireCount('--requests', input, 1),
  }),
};

export type PanelFlags = PathFlagValues & { model?: string; requests?: number };

function repricing({ model, requests }: PanelFlags): (measured: Pricing | undefined) => Pricing {
  return (measured) => {
    if (measured && !model && !requests) return measured;
    return assumedPricing(model ?? measured?.model, requests ?? (measured && Math.round(measured.requestsPerContext)));
  };
}

/** It reads no transcript, which is enough for whatever shows no money. */
export function panelFrom(flags: PanelFlags, options: Partial<PanelOptions> = {}): Panel {
  const usual = { paths: pathsFrom(flags), userHome: userHome(process.env), progress: progressReporter };
  return new Panel({ ...usual, reprice: repricing(flags), ...options });
}

export async function pricedPanelFrom(
  flags: PanelFlags & Parameters<typeof narrowingFrom>[0],
  options: Partial<PanelOptions> = {},
): Promise<Panel> {
  // From outside any project, so that a command copied from the advice names its own.
  const place = { cwd: userHome(process.env), env: process.env };
  const panel = panelFrom(flags, { place, ...options });
  await panel.load(narrowingFrom(flags), progressReporter('Reading transcripts'));
  return panel;
}

export abstract class PanelCommand extends ThriftCommand {
  /** A list must not look normal while nothing is being injected, or while lines are left out. */
  protected warnOfTrouble({ killSwitch, controlsFault, warnings }: Summary): void {
    if (killSwitch)
      this.notify('The kill switch is on, so agents get no memory. Lift it with "thrift panel kill off".');
    for (const warning of [controlsFault ?? [], warnings].flat()) this.notify(`Warning: ${warning}`);
  }

  /** A limit may be set before an agent's first recall, but more often the id has a typing mistake. */
  protected warnIfUnseen(panel: Panel, agentId: string): void {
    if (panel.agents().some((agent) => agent.agentId === agentId && agent.runs + agent.memoryCount > 0)) return;
    this.notify(`No agent "${agentId}" has recalled anything yet. "thrift panel agents" lists those that have.`);
  }

  /** Scripts written for thrift-panel 0.0.7 expect 1 for misuse too. */
  protected override async catch(error: Error): Promise<void> {
    await super.catch(error);
    process.exitCode = 1;
  }
}
