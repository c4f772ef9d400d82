// Advice that depends on what a project holds today.
import type { Site } from '../../clients/client.js';
import { findClient } from '../../clients/registry.js';
import { siteOf } from '../../clients/site.js';
import { statOrNothing } from '../../disk/files.js';
import { isInside } from '../../disk/paths.js';
import { plural } from '../../text/display.js';
import { nextStep } from '../next-step.js';
import type { Change } from './report.js';
import { countOf, grouped, rowsOf } from './tally.js';
import type { ProjectTally } from './totals.js';

/** @param tallies those of one project. */
export function projectChanges(tallies: readonly ProjectTally[], here: Site): Change[] {
  const project = tallies[0]?.project ?? '';
  if (!statOrNothing(project)?.isDirectory()) return [];
  const site =
    project === here.mainRoot || isInside(project, here.cwd) ? here : siteOf({ cwd: project, env: here.env });

  // Two clients may load one file, and then slimming it saves in both.
  const slims = new Map<string, Change>();
  for (const [id, own] of grouped(tallies, ({ client }) => client)) {
    const files = findClient(id)?.instructions.load(site).files ?? [];
    const { command, savedAfterReadingTokens: saved } = nextStep(site, files, here.cwd);
    if (!saved || !command) continue;
    const usd = saved * countOf(rowsOf(own), 'standingUsdPerToken') + (slims.get(command)?.usd ?? 0);
    const message = `Slim the largest instruction file: about ${plural(saved, 'token')} fewer a request, after the agent has read what it needs.`;
    slims.set(command, { id: 'slim', message, usd, command });
  }
  return [...slims.values()].sort((a, b) => b.usd - a.usd).slice(0, 1);
}
