import { listed } from '../../lib/audit/names.js';
import { sum } from '../../lib/base/values.js';
import type { ClientVerdict, Unloadable, UnloadReport, UnusedItem } from '../../lib/bill/unload/report.js';
import { formatCount, plural, preview } from '../../lib/text/display.js';
import { dollars } from '../../lib/text/figures.js';
import { tableLines } from '../table.js';

const MAX_NAMES = 6;
const MAX_ROWS = 20;

const labelOf = ({ kind, name }: Unloadable): string => `${kind === 'mcp' ? 'MCP server' : kind} ${preview(name, 50)}`;

function namesOf(items: readonly Unloadable[], showsAll: boolean): string {
  const names = [...new Set(items.map(labelOf))];
  if (showsAll || names.length <= MAX_NAMES + 1) return listed(names);
  return listed([...names.slice(0, MAX_NAMES), `${formatCount(names.length - MAX_NAMES)} more (--all)`]);
}

/** A header, then one line for each item. */
export function itemLines(items: readonly UnusedItem[]): string[] {
  const rows = items.map((item) => [
    item.tokens === null ? '?' : formatCount(item.tokens),
    dollars(item.monthlyUsd),
    labelOf(item),
  ]);
  return tableLines([['Tokens', 'A month', 'Unused'], ...rows], [{ align: 'right' }, { align: 'right' }]);
}

function savingLine({ savedTokens, monthlyUsd }: ClientVerdict): string {
  if (savedTokens === 0) return 'no saving that Thrift can count.';
  const money = monthlyUsd ? `, about ${dollars(monthlyUsd)} a month at list prices` : '';
  return `${plural(savedTokens, 'token')} fewer in every request${money}.`;
}

function clientLines(client: ClientVerdict, report: UnloadReport, showsAll: boolean): string[] {
  const { id, name, sessions, hasEnoughSessions, savedTokens } = client;
  if (!hasEnoughSessions) {
    const needed = `It takes ${formatCount(report.minSessions)} to call anything unused (--min-sessions).`;
    return [`${name}: ${plural(sessions, 'session')} here. ${needed}`];
  }
  const items = report.items.filter((item) => item.client === id);
  const spared = report.spared.filter((item) => item.client === id);
  const shown = showsAll ? items : items.slice(0, MAX_ROWS);
  const table = [
    ...itemLines(shown),
    ...(shown.length < items.length ? [`${formatCount(items.length - shown.length)} more (--all)`] : []),
    `Without them: ${savingLine(client)}`,
    ...(savedTokens < sum(items, ({ tokens }) => tokens ?? 0) * 0.9
      ? ['That is less than their sum, because other skills then get their room in the list.']
      : []),
    ...(items.some(({ tokens }) => tokens === null) ? ['--probe asks the servers for what is unknown.'] : []),
  ];
  const reasons = [...new Set(spared.map(({ reason }) => reason))].map((reason) => {
    const own = spared.filter((item) => item.reason === reason);
    return `Left on, as ${reason}: ${namesOf(own, showsAll)}.`;
  });
  const body = [
    ...(items.length > 0 ? table : [spared.length > 0 ? 'Nothing to unload.' : 'All of it is used.']),
    ...reasons,
  ];
  return [`${name}, in its last ${plural(sessions, 'session')} here`, ...body.map((line) => `  ${line}`)];
}

export function renderUnused(report: UnloadReport, showsAll: boolean): string {
  const { clients, switchedOff } = report;
  const parts = [
    ...clients.map((client) => clientLines(client, report, showsAll).join('\n')),
    ...(clients.length === 0 ? ['No client has a skill, agent, MCP server or plugin here to unload.'] : []),
    ...(switchedOff.length > 0
      ? [`Switched off already: ${namesOf(switchedOff, showsAll)}. --undo restores that.`]
      : []),
  ];
  return parts.join('\n\n');
}

export function renderApplied({ applied, clients, items }: UnloadReport, showsAll: boolean): string {
  if (applied.length === 0) return 'Nothing was changed.';
  const files = [...new Set(items.map(({ settingsFile }) => settingsFile))];
  return [
    `Switched off ${namesOf(applied, showsAll)}, in ${listed(files)}.`,
    ...clients
      .filter(({ id }) => applied.some(({ client }) => client === id))
      .map((client) => `${client.name}, from its next session: ${savingLine(client)}`),
    '"thrift unload --undo" takes it back.',
  ].join('\n');
}

export function renderRestored({ restored }: UnloadReport, showsAll: boolean): string {
  return restored.length > 0 ? `Restored ${namesOf(restored, showsAll)}.` : 'Thrift has switched nothing off here.';
}
