// All that the repository puts in every request. Only running an MCP server or a hook would tell its size.

import path from 'node:path';
import { listed } from '../../audit/names.js';
import type { StandingItem } from '../../audit/report.js';
import { inventoryOf, standingItems, totalOf } from '../../audit/standing/items.js';
import { grouped } from '../../base/values.js';
import type { Client } from '../../clients/client.js';
import { formatCount, plural } from '../../text/display.js';
import type { Problem, StandingCost } from '../report.js';
import type { Loads } from '../repository/loads.js';
import { folderInWords } from './budgets.js';

interface Standing {
  folder: string;
  client: Client;
  tokens: number;
  /** The largest first, with paths from the root. */
  items: StandingItem[];
}

const KINDS = { instructions: 'instruction files', skill: 'skills', command: 'commands', agent: 'agents' };

function standingIn(loads: Loads, client: Client, folder: string): Standing {
  const site = loads.snapshot.siteIn(folder);
  const load = { client, files: loads.of(client, folder).files, inventory: inventoryOf(site, client) };
  const items = standingItems(site, load, {}, (text) => loads.tokensIn(text))
    .map((item) => ({ ...item, path: item.path && loads.snapshot.nameOf(path.resolve(site.cwd, item.path)) }))
    .sort((a, b) => (b.tokens ?? 0) - (a.tokens ?? 0));
  return { folder, client, tokens: totalOf(items), items };
}

const largestFileOf = ({ items }: Standing): string => items.find((item) => item.path)?.path ?? '.';

function describe(worst: Standing, otherFolders: number, maxTokens: number): Problem {
  const { folder, client, tokens, items } = worst;
  const parts = Object.entries(KINDS).flatMap(([kind, words]) => {
    const part = totalOf(items.filter((item) => item.kind === kind));
    return part > 0 ? `${plural(part, 'token')} of ${words}` : [];
  });
  const others = otherFolders > 0 ? ` It is also over the limit in ${plural(otherFolders, 'more folder')}.` : '';
  return {
    kind: 'standing',
    path: largestFileOf(worst),
    line: 1,
    message: `Started in ${folderInWords(folder)}, ${client.name} sends ${plural(tokens, 'token')} in every request, ${formatCount(tokens - maxTokens)} over the limit of ${formatCount(maxTokens)}. That includes ${listed(parts)}.${others}`,
    fix: `Shorten this file, which adds the most, or remove skills and agents. thrift audit --client ${client.id} --all lists them.`,
  };
}

/** One finding for each file that is the largest part of an excess. */
export function checkStanding(loads: Loads, maxTokens: number): { costs: StandingCost[]; problems: Problem[] } {
  const all = loads.folders
    .flatMap((folder) => loads.clients.map((client) => standingIn(loads, client, folder)))
    .filter(({ items }) => items.some((item) => item.path));
  const over = all.filter(({ tokens }) => tokens > maxTokens).sort((a, b) => b.tokens - a.tokens);
  const problems = [...grouped(over, largestFileOf).values()].map((same) =>
    describe(same[0] as Standing, new Set(same.map(({ folder }) => folder)).size - 1, maxTokens),
  );
  const costs = all.map(({ folder, client, tokens, items }) => ({
    folder,
    client: client.id,
    standingTokens: tokens,
    uncounted: items.filter((item) => item.tokens === null).map(({ name }) => name),
  }));
  return { costs, problems };
}
