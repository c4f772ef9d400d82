// The changes that would have saved most, each priced over the same requests as the bill.
import { grouped } from '../../base/values.js';
import type { Site } from '../../clients/client.js';
import { findClient } from '../../clients/registry.js';
import { monthlyOf } from '../../conversations/days.js';
import { isInside, portablePath } from '../../disk/paths.js';
import { formatCount, plural } from '../../text/display.js';
import { COMPACT_AT_TOKENS } from './habits.js';
import { projectChanges } from './project-advice.js';
import type { Advice, Change, NamedSpend } from './report.js';
import { type Count, countOf, rowsOf, type Tally } from './tally.js';
import type { Totals } from './totals.js';

const MAX_ADVICE = 3;
/** Less is not worth a change. */
const MIN_SAVING = { usd: 0.5, share: 0.02 };

function habitChanges(tallies: readonly Tally[]): Change[] {
  // The user cannot compact a sub-agent, or choose when it pauses.
  const own = (of: readonly Tally[]) => rowsOf(of).filter(({ isSubAgent }) => !isSubAgent);
  const count = (name: Count): number => countOf(own(tallies), name);
  const [busiest] = [...grouped(tallies, ({ conversation }) => conversation.client)]
    .map(([id, its]) => ({ id, usd: countOf(own(its), 'usd') }))
    .sort((a, b) => b.usd - a.usd);
  const command = findClient(busiest?.id)?.transcript?.compactCommand ?? '/compact';
  return [
    {
      id: 'compact',
      message: `Compact once a context passes ${formatCount(COMPACT_AT_TOKENS)} tokens. Every request resends all of it.`,
      usd: count('compactingSavesUsd'),
      command,
    },
    {
      id: 'pauses',
      message: `Compact a long conversation before a break. The cache had expired after ${plural(count('afterPause'), 'pause')}.`,
      usd: count('compactingBeforePausesSavesUsd'),
      command,
    },
    {
      id: 'model-changes',
      message: `Choose the model when a session starts. ${plural(count('afterModelChange'), 'change')} of model lost the cache.`,
      usd: count('afterModelChangeUsd'),
      command: '/model',
    },
  ];
}

/** A name from a transcript goes into a command only if no shell would read anything into it. */
const isInert = (name: string): boolean => /^[\p{L}\p{N} ./:@+_-]+$/u.test(name);

function halvingChanges({ commands, files, causes }: Totals, site: Site): Change[] {
  const halved = (
    id: Advice['id'],
    part: NamedSpend | undefined,
    words: (name: string) => [string, string],
  ): Change[] => {
    if (!part) return [];
    const [message, command] = words(part.name);
    return [{ id, message: `${message} The figure assumes that this halves it.`, usd: (part.usd ?? 0) / 2, command }];
  };
  const root = site.gitRoot ?? site.cwd;
  const named = files.map((file) => ({
    ...file,
    name: isInside(root, file.name) ? portablePath(root, file.name) : file.name.replaceAll('\\', '/'),
  }));
  return [
    ...halved(
      'command',
      commands.find(({ name }) => name !== 'other'),
      (name) => [
        `Have the agent keep the output of ${name} short.`,
        `thrift remember "Keep the output of ${name} short: filter it, or show only its end." --pin`,
      ],
    ),
    ...halved(
      'file',
      named.find(({ name }) => isInert(name)),
      (name) => [
        `Have the agent read less of ${name}.`,
        `thrift remember "Search ${name} first, and read only the lines that you need." --pin`,
      ],
    ),
    ...halved('hook', causes.find(({ id }) => id === 'hooks')?.parts[0], (name) => [
      `Shorten what the ${name} hooks print. Thrift's own take --budget.`,
      '/hooks',
    ]),
  ];
}

export function adviceFor(
  tallies: readonly Tally[],
  totals: Totals,
  site: Site,
  since: string | undefined,
): { advice: Advice[]; notes: string[] } {
  const { totalUsd, dayCount, projects } = totals;
  if (!totalUsd) return { advice: [], notes: [] };
  const floorUsd = Math.max(MIN_SAVING.usd, totalUsd * MIN_SAVING.share);
  const costliest = tallies.filter(({ project }) => project === projects[0]?.project);
  const { changes, notes } = projectChanges(costliest, site, { since, floorUsd, isOneOfMany: projects.length > 1 });
  const advice = [...changes, ...habitChanges(tallies), ...halvingChanges(totals, site)]
    .filter(({ usd }) => usd >= floorUsd)
    .sort((a, b) => b.usd - a.usd)
    .slice(0, MAX_ADVICE)
    .map((change) => ({ ...change, monthlyUsd: monthlyOf(change.usd, dayCount) }));
  return { advice, notes };
}
