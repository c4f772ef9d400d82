import { pluginStandingTokens, standingTokensIn } from '../accounting/ledger/overhead.js';
import { sum } from '../base/values.js';
import type { Client, LoadedFile, Site } from '../clients/client.js';
import { findClient } from '../clients/registry.js';
import { portablePath } from '../disk/paths.js';
import { type Figures, MIN_FILE_TOKENS } from '../slim/figures.js';
import { planSlim } from '../slim/planner.js';
import { isGlobal } from '../slim/target.js';
import { formatCount, plural, shellWord } from '../text/display.js';
import { countTokens } from '../text/tokens.js';
import { isPrivateName, isSourcePath, SLIM_FOLDERS } from '../topics/record.js';
import { savingOf } from '../topics/saving.js';
import { readSlimmed } from '../topics/slimmed.js';
import { reportedPath } from './names.js';
import type { ClientCost, NextStep } from './report.js';
import { totalOf } from './standing/items.js';

interface Candidate {
  file: LoadedFile;
  /** From the project's root. */
  source: string;
  tokens: number;
}

/** Planning is the slow part of an audit, and the first file nearly always gains. */
const MAX_PLANS = 3;
const REMEMBER = 'thrift remember "a decision worth keeping"';

function savingFor({
  file,
  source,
  tokens,
}: Candidate): Pick<Figures, 'netSavedTokens' | 'savedAfterReadingTokens'> | undefined {
  const slimFolder = SLIM_FOLDERS[isPrivateName(source) ? 'private' : 'shared'];
  const plan = planSlim(file.source.text, { site: { source, folder: '.', slimFolder } });
  // Text that the client cuts was never paid for, so moving it saves nothing.
  const netSavedTokens = Math.min(
    plan.netSavedTokens,
    tokens - plan.coreTokens - plan.indexTokens - plan.standingTokens,
  );
  const savedAfterReadingTokens = netSavedTokens - plan.readingTokens;
  return plan.declined || savedAfterReadingTokens <= 0 ? undefined : { netSavedTokens, savedAfterReadingTokens };
}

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
  return more > 0 ? [`Thrift's MCP server, if wired, costs ${formatCount(more)} more in ${client.name}.`] : [];
}

/** `shellFolder` is where the user will type the command. */
export function nextStep(site: Site, client: Client, files: readonly LoadedFile[], shellFolder: string): NextStep {
  const root = site.gitRoot ?? site.cwd;
  const atStart = files
    .filter(({ load }) => load === 'start')
    .map((file) => ({ file, source: portablePath(root, file.source.realPath), tokens: countTokens(file.sentText()) }));
  if (atStart.length === 0) {
    return { message: 'Nothing loads at start. Thrift can keep decisions between sessions.', command: REMEMBER };
  }

  const slimmed = atStart.flatMap(({ file }) => readSlimmed(file.source.realPath, root) ?? []);
  const large = atStart
    .filter(({ file, tokens }) => tokens >= MIN_FILE_TOKENS && !slimmed.some((it) => it.file === file.source.realPath))
    .filter(({ source, file }) => isSourcePath(source) && !isGlobal(file.source.realPath, site))
    .sort((a, b) => b.tokens - a.tokens);

  for (const [at, candidate] of large.slice(0, MAX_PLANS).entries()) {
    const saving = savingFor(candidate);
    if (!saving) continue;
    const { realPath } = candidate.file.source;
    const share = (saved: number): string =>
      `${plural(saved, 'token')} (${Math.round((saved / sum(atStart, ({ tokens }) => tokens)) * 100)}%)`;
    const others = large.length - at - 1;
    const message = [
      `Slimming ${reportedPath(site, realPath)} would save about ${share(saving.savedAfterReadingTokens)} a request once an agent has read what a typical task needs, and ${share(saving.netSavedTokens)} at the start, net of its index and of Thrift itself.`,
      ...schemasNote(client),
      ...(others > 0 ? [`${plural(others, 'more file')} may gain too.`] : []),
      'This only shows the plan:',
    ].join(' ');
    const relative = portablePath(shellFolder, realPath);
    const name = relative.startsWith('../../../') ? realPath : relative;
    return { message, command: `thrift slim ${shellWord(name)}`, ...saving };
  }

  if (slimmed.length > 0) {
    const net = sum(slimmed.map(savingOf), (it) => it.movedTokens - it.indexTokens) - pluginStandingTokens();
    const effect = net >= 0 ? `saves ${formatCount(net)}` : `costs ${formatCount(-net)}`;
    return {
      message: `Already slimmed, which ${effect} tokens at start, net, ${['less what each task reads.', ...schemasNote(client)].join(' ')} See the running total:`,
      command: 'thrift panel summary',
      netSavedTokens: 0,
    };
  }
  const why =
    large.length > 0
      ? 'the large files are generated, or too little of them could move'
      : `no project file at start reaches ${plural(MIN_FILE_TOKENS, 'token')}`;
  return {
    message: `Slimming would save nothing: ${why}. To keep them small, store new facts for recall:`,
    command: REMEMBER,
    netSavedTokens: 0,
  };
}
