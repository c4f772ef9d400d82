// The part of the audit about all that stands in a request.

import { listed } from '../../lib/audit/names.js';
import type { AuditReport, ClientCost, StandingItem } from '../../lib/audit/report.js';
import { totalOf } from '../../lib/audit/standing/items.js';
import { formatCount, plural, preview } from '../../lib/text/display.js';
import { dollars } from '../../lib/text/figures.js';
import type { FileGrid } from './grid.js';
import type { Bar, Part, View } from './parts.js';

const ROWS: Record<StandingItem['kind'], string> = {
  instructions: 'Instruction files',
  skill: 'Skills',
  command: 'Commands',
  agent: 'Agents',
  mcp: 'MCP servers',
  hook: 'Session hooks',
  wrapper: "The client's own labels",
};
const LOSSES = {
  description: 'lost their descriptions',
  'end of description': 'lost the ends of their descriptions',
  entry: 'are left out',
} as const;
const MAX_BARS = 6;
const MAX_NAMES = 5;

export const hasMoreThanFiles = ({ standing }: ClientCost): boolean =>
  standing.some(({ kind, plugin }) => plugin || (kind !== 'instructions' && kind !== 'wrapper'));

function standingGrid(clients: readonly ClientCost[]): FileGrid {
  const cellOf = (items: StandingItem[]): number | null | undefined => {
    if (items.length === 0) return undefined;
    return items.every(({ tokens }) => tokens === null) ? null : totalOf(items);
  };
  const rows = Object.entries(ROWS).map(([kind, label]) => ({
    label,
    tokens: clients.map(({ standing }) => cellOf(standing.filter((item) => item.kind === kind))),
  }));
  return {
    clients: clients.map(({ name }) => name),
    start: rows.filter(({ tokens }) => tokens.some((cell) => cell !== undefined)),
    total: { label: 'Total, in every request', tokens: clients.map(({ standingTokens }) => standingTokens) },
    onDemand: [],
    caption: '',
  };
}

/** Unless all is wanted, an owner's skills, commands and agents share a bar, as does all of one plugin. */
function itemBars({ standing }: ClientCost, { showsAll }: View, nameOf: (file: string) => string): Bar[] {
  const groups = new Map<unknown, StandingItem[]>();
  for (const item of standing.filter(({ kind, tokens }) => tokens !== null && kind !== 'wrapper')) {
    const isListed = ['skill', 'command', 'agent'].includes(item.kind);
    const key = showsAll ? item : (item.plugin ?? (isListed ? `${item.owner} ${item.kind}` : item));
    groups.set(key, [...(groups.get(key) ?? []), item]);
  }
  const bars = [...groups.values()]
    .flatMap((items) => {
      const [first] = items;
      if (!first) return [];
      const { kind, name, owner, plugin } = first;
      const own =
        kind === 'instructions' ? nameOf(name) : `${kind === 'mcp' ? 'MCP server' : kind} ${preview(name, 40)}`;
      const label = `${items.length > 1 ? plural(items.length, kind) : own} (${plugin ?? owner})`;
      return [{ label: plugin && !showsAll ? `plugin ${plugin}` : label, tokens: totalOf(items) }];
    })
    .sort((a, b) => b.tokens - a.tokens)
    .map((bar, _at, [longest]) => ({ ...bar, share: bar.tokens / (longest?.tokens || 1) }));
  if (showsAll || bars.length <= MAX_BARS + 1) return bars;
  const rest = bars.slice(MAX_BARS);
  return [...bars.slice(0, MAX_BARS), { label: `${rest.length} more (--all)`, tokens: totalOf(rest), share: 0 }];
}

function caveats({ name: client, standing }: ClientCost, { showsAll }: View): string[] {
  const namesOf = (items: StandingItem[]): string => {
    const names = items.map(({ name }) => preview(name, 60));
    const more = `${formatCount(names.length - MAX_NAMES)} more (--all)`;
    return listed(showsAll || names.length <= MAX_NAMES + 1 ? names : [...names.slice(0, MAX_NAMES), more]);
  };
  const about = (isOne: (item: StandingItem) => unknown, say: (names: string) => string): string[] => {
    const items = standing.filter(isOne);
    return items.length > 0 ? [say(namesOf(items))] : [];
  };
  return [
    ...Object.entries(LOSSES).flatMap(([loss, words]) =>
      about(
        ({ lost }) => lost === loss,
        (names) => `${client}'s list of skills is full, so these ${words}: ${names}.`,
      ),
    ),
    ...about(
      ({ kind, tokens, isPartial }) => kind === 'mcp' && (tokens === null || isPartial),
      (names) =>
        `The tools of ${names} are not counted for ${client}, since their size is unknown. Add --probe to ask the servers.`,
    ),
    ...about(
      ({ kind, tokens }) => kind === 'hook' && tokens === null,
      () => `The output of session hooks is not counted for ${client} until a session has run here.`,
    ),
  ];
}

/** The projection prices the files, and any other standing token costs the same. */
function moneyLine({ clients, projection }: AuditReport): string[] {
  const client = clients.find(({ id }) => id === projection.client);
  if (!client?.startTokens || !hasMoreThanFiles(client)) return [];
  const usd = (projection.monthlyCostUsd * client.standingTokens) / client.startTokens;
  return [`At the same price as the files, all of this costs ${dollars(usd)} a month in ${client.name}.`];
}

export function standingParts(report: AuditReport, view: View, nameOf: (file: string) => string): Part[] {
  const clients = report.clients.filter(hasMoreThanFiles);
  if (clients.length === 0) return [];
  const heaviest = clients.reduce((most, it) => (it.standingTokens > most.standingTokens ? it : most));
  const remarks = [...moneyLine(report), ...clients.flatMap((client) => caveats(client, view))].map((text) => ({
    text,
  }));
  return [
    { title: 'Everything that your set-up adds to each request', grid: standingGrid(clients) },
    ...(view.showsAll ? clients : [heaviest])
      .map((client) => ({
        title: `Where those tokens come from in ${client.name}`,
        bars: itemBars(client, view, nameOf),
      }))
      .filter(({ bars }) => bars.length > 0),
    ...(remarks.length > 0 ? [{ remarks }] : []),
  ];
}

export function standingLimitPart({ standingLimit: limit, clients }: AuditReport): Part[] {
  if (!limit) return [];
  const over = clients.filter(({ id }) => limit.exceededBy.includes(id));
  const figures = listed(over.map(({ name, standingTokens }) => `${name} sends ${plural(standingTokens, 'token')}`));
  const maximum = `the limit of ${plural(limit.maxTokens, 'token')} in every request`;
  const isOpen = clients.some(({ standing }) => standing.some(({ tokens, isPartial }) => tokens === null || isPartial));
  const within = `Within ${maximum}${isOpen ? ', not counting what is unknown' : ''}.`;
  return [{ sentences: [over.length > 0 ? `Over ${maximum}: ${figures}.` : within] }];
}
