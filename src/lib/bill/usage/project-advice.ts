// Advice that depends on what a project holds today.

import { nextStep } from '../../audit/next-step.js';
import { inventoryOf } from '../../audit/standing/items.js';
import { sum } from '../../base/values.js';
import type { Site } from '../../clients/client.js';
import { clientsWith } from '../../clients/registry.js';
import { siteOf } from '../../clients/site.js';
import { dayOf } from '../../conversations/days.js';
import type { Recorder } from '../../conversations/sessions.js';
import { statOrNothing } from '../../disk/files.js';
import { isInside } from '../../disk/paths.js';
import { plural, shellWord } from '../../text/display.js';
import { findUnused } from '../unload/unused.js';
import { CacheFile } from './cache.js';
import type { Change } from './report.js';
import { countOf, grouped, rowsOf } from './tally.js';
import type { ProjectTally } from './totals.js';

/** Tokens that each request of one client could do without. */
interface Savings {
  slimCommand: string;
  slimTokens: number;
  unusedCount: number;
  unusedTokens: number;
}

/** Planning a slim and looking for uses take longer than all else in a second run, so the result is kept. */
function savingsOf(client: Recorder, site: Site, transcripts: number, shellFolder: string): Savings {
  const [{ files }, inventory] = [client.instructions.load(site), inventoryOf(site, client)];
  const inputs = [dayOf(Date.now()), transcripts, shellFolder, inventory, files.map(({ source }) => source)];
  const cache = new CacheFile<Savings>(site, ['advice', client.id, site.cwd], inputs);
  const known = cache.read();
  if (known) return known;
  const { command = '', savedAfterReadingTokens = 0 } = nextStep(site, client, files, shellFolder);
  const { candidates, savingOf } = findUnused(site, { client, files, inventory });
  return cache.write({
    slimCommand: command,
    slimTokens: savedAfterReadingTokens,
    unusedCount: candidates.length,
    unusedTokens: candidates.length > 0 ? savingOf(candidates) : 0,
  });
}

/** @param tallies those of one project. */
export function projectChanges(tallies: readonly ProjectTally[], here: Site): Change[] {
  const project = tallies[0]?.project ?? '';
  if (!statOrNothing(project)?.isDirectory()) return [];
  const isHere = project === here.mainRoot || (!here.mainRoot && isInside(project, here.cwd));
  const site = isHere ? here : siteOf({ cwd: project, env: here.env });

  const all = clientsWith('history').flatMap((client) => {
    const own = tallies.filter((tally) => tally.client === client.id);
    const usdPerToken = countOf(rowsOf(own), 'standingUsdPerToken');
    return usdPerToken > 0 ? [{ ...savingsOf(client, site, own.length, here.cwd), usdPerToken }] : [];
  });
  // Two clients may load one file, and then slimming it saves in both.
  const slims = [...grouped(all, (it) => it.slimCommand)].map(([command, same]): Change => {
    const tokens = plural(Math.max(...same.map((it) => it.slimTokens)), 'token');
    const message = `Slim the largest instruction file: about ${tokens} fewer a request, after the agent has read what it needs.`;
    return { id: 'slim', message, usd: sum(same, (it) => it.slimTokens * it.usdPerToken), command };
  });
  const unused = sum(all, (it) => it.unusedCount);
  const unload: Change = {
    id: 'unload',
    message: `Switch off ${plural(unused, 'skill, agent, server or plugin', 'skills, agents, servers or plugins')} that no recent session used.`,
    usd: sum(all, (it) => it.unusedTokens * it.usdPerToken),
    command: isHere ? 'thrift unload' : `thrift unload --path ${shellWord(project)}`,
  };
  return [...slims.sort((a, b) => b.usd - a.usd).slice(0, 1), unload];
}
