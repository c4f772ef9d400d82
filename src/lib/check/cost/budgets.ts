import picomatch from 'picomatch';
import { listed } from '../../audit/names.js';
import type { LoadedFile } from '../../clients/client.js';
import { formatCount, plural, shellWord } from '../../text/display.js';
import type { FolderCost, Problem } from '../report.js';
import { isWithin } from '../repository/folders.js';
import { atStart, type Loads } from '../repository/loads.js';
import { type Budget, SETTINGS_FILE } from '../settings.js';

interface Excess {
  folder: string;
  maxTokens: number;
  /** The heaviest first. */
  clients: { name: string; tokens: number }[];
  /** What the heaviest loads at start, the largest first. */
  files: LoadedFile[];
  /** The folders below that are over only together with what they get from here. */
  heirs: Excess[];
}

const MAX_NAMED = 3;

export const folderInWords = (folder: string): string => (folder === '.' ? 'the root' : folder);

const covers = (budget: Budget, folder: string): boolean =>
  budget.folder === folder || picomatch.isMatch(folder, budget.folder, { dot: true });

function budgetedFolders({ folders, snapshot }: Loads, budgets: readonly Budget[]): string[] {
  const named = budgets.map(({ folder }) => folder).filter((folder) => snapshot.hasFolder(folder));
  return [...new Set([...folders, ...named])];
}

export function folderCosts(loads: Loads, budgets: readonly Budget[], maxTokens: number | undefined): FolderCost[] {
  return budgetedFolders(loads, budgets).map((folder) => {
    const budget = budgets.find((one) => one.folder === folder) ?? budgets.findLast((one) => covers(one, folder));
    const clients = loads.clients.map((client) => ({ id: client.id, startTokens: loads.startTokens(client, folder) }));
    return { folder, maxTokens: budget?.maxTokens ?? maxTokens, clients: clients.filter((one) => one.startTokens > 0) };
  });
}

function excessIn(loads: Loads, { folder, maxTokens }: FolderCost): Excess[] {
  if (maxTokens === undefined) return [];
  const over = loads.clients
    .map((client) => ({ client, name: client.name, tokens: loads.startTokens(client, folder) }))
    .filter(({ tokens }) => tokens > maxTokens)
    .sort((a, b) => b.tokens - a.tokens);
  if (!over[0]) return [];
  const files = atStart(loads.of(over[0].client, folder).files);
  files.sort((a, b) => loads.tokensOf([b]) - loads.tokensOf([a]));
  return [{ folder, maxTokens, clients: over, files, heirs: [] }];
}

const heaviest = ({ clients }: Excess): number => clients[0]?.tokens ?? 0;

function firstFew(items: readonly string[]): string {
  const more = items.length - MAX_NAMED;
  return listed(more > 1 ? [...items.slice(0, MAX_NAMED), `${formatCount(more)} more`] : items);
}

function describe(loads: Loads, excess: Excess): Problem {
  const { folder, maxTokens, clients, files } = excess;
  const [first, ...others] = clients;
  const names = files.map((file) => loads.nameOf(file));
  const parts = files.map((file, at) => `${formatCount(loads.tokensOf([file]))} in ${names[at]}`);
  const heirs = excess.heirs
    .toSorted((a, b) => heaviest(b) - heaviest(a))
    .map((heir) => `${heir.folder} (${plural(heaviest(heir), 'token')})`);
  const message = [
    `Started in ${folderInWords(folder)}, ${first?.name} loads ${plural(heaviest(excess), 'token')}, ${formatCount(heaviest(excess) - maxTokens)} over the budget of ${formatCount(maxTokens)}${files.length > 1 ? `: ${firstFew(parts)}` : ''}.`,
    ...(others.length > 0
      ? [`Also over the budget: ${listed(others.map((one) => `${one.name} (${plural(one.tokens, 'token')})`))}.`]
      : []),
    ...(heirs.length > 0 ? [`That puts ${firstFew(heirs)} over the budget too.`] : []),
  ].join(' ');
  const fix = `Shorten it, run thrift slim ${shellWord(names[0] ?? '')}, or give ${folderInWords(folder)} a larger budget in ${SETTINGS_FILE}.`;
  return {
    kind: 'budget',
    path: names.find((name) => isWithin(folder, name)) ?? names[0] ?? folder,
    line: 1,
    message,
    fix,
  };
}

/** One large root file is one finding, however many folders load it. */
export function overBudget(loads: Loads, costs: readonly FolderCost[]): Problem[] {
  const causes: Excess[] = [];
  for (const excess of costs.flatMap((cost) => excessIn(loads, cost))) {
    const own = excess.files.filter((file) => isWithin(excess.folder, loads.nameOf(file)));
    const inherited = excess.files.filter((file) => !own.includes(file));
    const isHeir = loads.tokensOf(own) <= excess.maxTokens && loads.tokensOf(inherited) > excess.maxTokens;
    const cause = isHeir ? causes.findLast(({ folder }) => isWithin(folder, excess.folder)) : undefined;
    (cause?.heirs ?? causes).push(excess);
  }
  return causes.map((excess) => describe(loads, excess));
}

export function deadBudgets(loads: Loads, budgets: readonly Budget[]): Problem[] {
  const folders = budgetedFolders(loads, budgets);
  return budgets
    .filter((budget) => !folders.some((folder) => covers(budget, folder)))
    .map(({ folder, line }) => ({
      kind: 'dead-budget',
      path: SETTINGS_FILE,
      line,
      message: `The budget for ${folder} matches no folder.`,
      fix: 'Name the folder as it is called now, from the root, or delete the line.',
    }));
}
