import path from 'node:path';
import { pluginStandingTokens, standingTokensIn } from '../accounting/ledger/overhead.js';
import { sum } from '../base/values.js';
import type { Client, Site } from '../clients/client.js';
import { DEFAULT_CLIENT, findClient } from '../clients/registry.js';
import { isInside, portablePath } from '../disk/paths.js';
import { MIN_FILE_TOKENS } from '../slim/figures.js';
import { formatCount, plural, shellWord } from '../text/display.js';
import { savingOf } from '../topics/saving.js';
import { readSlimmed } from '../topics/slimmed.js';
import type { ClientCost, FileSaving, NextStep } from './report.js';
import { totalOf } from './standing/items.js';
import type { ClientLoading } from './survey.js';

const REMEMBER = 'thrift remember "a decision worth keeping"';

/** What a client lists that may never be used. Less is not worth a step. */
const MIN_LISTED_TOKENS = 500;

/** The step for a client whose files are as small as they can get, but which carries much else. */
export function unloadStep(clients: readonly ClientCost[]): NextStep | undefined {
  const [most] = clients
    .filter(({ id }) => findClient(id)?.standing?.switchFor)
    .map(({ name, standing }) => ({
      name,
      tokens: totalOf(standing.filter(({ kind }) => ['skill', 'command', 'agent', 'mcp'].includes(kind))),
    }))
    .sort((a, b) => b.tokens - a.tokens);
  if (!most || most.tokens < MIN_LISTED_TOKENS) return undefined;
  const message = `Skills, agents and MCP servers add ${plural(most.tokens, 'token')} to every request of ${most.name}. This lists those that no recent session used:`;
  return { message, command: 'thrift unload', netSavedTokens: 0 };
}

function schemasNote(client: Client): string[] {
  const more = standingTokensIn(client) - pluginStandingTokens();
  return more > 0 ? [`Thrift's MCP server, if wired, costs ${formatCount(more)} more tokens in ${client.name}.`] : [];
}

function slimStep(
  site: Site,
  client: Client,
  savings: readonly FileSaving[],
  shellFolder: string,
): NextStep | undefined {
  const [best] = savings;
  if (!best) return undefined;
  const { tokens, netSavedTokens, savedAfterReadingTokens } = best;
  const file = path.resolve(site.cwd, best.path);
  const relative = portablePath(shellFolder, file);
  const command = `thrift slim ${shellWord(relative.startsWith('../../../') ? file : relative)}`;
  if (netSavedTokens === 0) {
    const message = `The built-in rules can safely move too little of ${best.path}. Your own agent may find more, in one model call:`;
    return { message, command: `${command} --with ${DEFAULT_CLIENT.setup?.program}`, netSavedTokens };
  }

  const share = (saved: number): string => `${plural(saved, 'token')} (${Math.round((saved / tokens) * 100)}%)`;
  const others = savings.filter((one) => one !== best && one.netSavedTokens > 0).length;
  const message = [
    `Slimming ${best.path} would save about ${share(savedAfterReadingTokens)} of that file a request once an agent has read what a typical task needs, and ${share(netSavedTokens)} at the start. This counts the index and Thrift itself.`,
    ...schemasNote(client),
    ...(others > 0 ? [`${plural(others, 'more file')} would gain too.`] : []),
    'This only shows the plan:',
  ].join(' ');
  const takesAll = others > 0 && isInside(site.gitRoot ?? site.cwd, shellFolder);
  return { message, command: takesAll ? 'thrift slim --all' : command, netSavedTokens, savedAfterReadingTokens };
}

/** `shellFolder` is where the user will type the command. */
export function nextStep(
  site: Site,
  { client, files }: ClientLoading,
  savings: readonly FileSaving[],
  shellFolder: string,
): NextStep {
  const step = slimStep(site, client, savings, shellFolder);
  if (step) return step;
  const atStart = files.filter(({ load }) => load === 'start');
  if (atStart.length === 0) {
    return { message: 'Nothing loads at start. Thrift can keep decisions between sessions.', command: REMEMBER };
  }

  const slimmed = atStart.flatMap(({ source }) => readSlimmed(source.realPath, site.gitRoot ?? site.cwd) ?? []);
  if (slimmed.length > 0) {
    const net = sum(slimmed.map(savingOf), (it) => it.movedTokens - it.indexTokens) - pluginStandingTokens();
    const effect = net >= 0 ? `saves ${formatCount(net)}` : `costs ${formatCount(-net)}`;
    return {
      message: [
        `Already slimmed, which ${effect} tokens a request before a task reads any topic.`,
        ...schemasNote(client),
        'See the running total:',
      ].join(' '),
      command: 'thrift panel summary',
      netSavedTokens: 0,
    };
  }
  return {
    message: `Slimming would save nothing: the project's files are generated, or have under ${plural(MIN_FILE_TOKENS, 'token')}. To keep them small, store new facts for recall:`,
    command: REMEMBER,
    netSavedTokens: 0,
  };
}
