// The changes that would have saved most, each priced over the same requests as the bill.
import { sum } from '../../base/values.js';
import type { Site } from '../../clients/client.js';
import { findClient } from '../../clients/registry.js';
import { DAYS_PER_MONTH } from '../../conversations/days.js';
import { isInside, portablePath } from '../../disk/paths.js';
import { formatCount, plural } from '../../text/display.js';
import { COMPACT_AT_TOKENS } from './habits.js';
import { projectChanges } from './project-advice.js';
import type { Advice, Change, NamedSpend } from './report.js';
import { type Count, countOf, grouped, rowsOf } from './tally.js';
import type { ProjectTally, Totals } from './totals.js';

const MAX_ADVICE = 3;
const MIN_MONTHLY_USD = 0.005;

function habitChanges(tallies: readonly ProjectTally[]): Change[] {
  // The user cannot compact a sub-agent, or choose when it pauses.
  const own = (of: readonly ProjectTally[]) => rowsOf(of).filter(({ isSubAgent }) => !isSubAgent);
  const count = (name: Count): number => countOf(own(tallies), name);
  const [busiest] = [...grouped(tallies, ({ client }) => client)]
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
  tallies: readonly ProjectTally[],
  totals: Totals,
  site: Site,
): { advice: Advice[]; notes: string[] } {
  if (!totals.totalUsd) return { advice: [], notes: [] };
  const costliest = totals.projects[0]?.project;
  const inProject = projectChanges(
    tallies.filter(({ project }) => project === costliest),
    site,
  );
  const all = [...inProject, ...habitChanges(tallies), ...halvingChanges(totals, site)]
    .map(({ usd, ...change }) => ({ ...change, monthlyUsd: (usd / totals.dayCount) * DAYS_PER_MONTH }))
    .sort((a, b) => b.monthlyUsd - a.monthlyUsd);
  const advice = all.filter(({ monthlyUsd }) => monthlyUsd >= MIN_MONTHLY_USD).slice(0, MAX_ADVICE);
  if (advice.some(({ id }) => id === 'slim')) return { advice, notes: [] };

  const slimUsd = sum(all, ({ id, monthlyUsd }) => (id === 'slim' ? monthlyUsd : 0));
  const where = totals.projects.length > 1 ? 'in the costliest project ' : '';
  const effect = slimUsd >= MIN_MONTHLY_USD ? `about $${slimUsd.toFixed(2)} a month` : 'next to nothing';
  return { advice, notes: [`Slimming is not among the best changes: ${where}it would save ${effect}.`] };
}
