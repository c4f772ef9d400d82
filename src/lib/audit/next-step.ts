import { sum } from '../base/values.js';
import { configFolder } from '../clients/claude-code/paths.js';
import type { LoadedFile, Site } from '../clients/client.js';
import { isInside, portablePath } from '../disk/paths.js';
import { MIN_FILE_TOKENS, planSlim, STANDING_TOKENS } from '../slim/plan.js';
import { formatCount, plural } from '../text/display.js';
import { countTokens } from '../text/tokens.js';
import { isPrivateName, isSourcePath, SHELVES, topicsFolder } from '../topics/record.js';
import { slimmedFiles } from '../topics/slimmed.js';
import { reportedPath } from './names.js';
import type { NextStep } from './report.js';

interface Candidate {
  file: LoadedFile;
  /** From the project's root. */
  source: string;
  tokens: number;
}

/** Planning is the slow part of an audit, and the first file nearly always gains. */
const MAX_PLANS = 3;
const REMEMBER = 'thrift remember "a decision worth keeping"';

function shellWord(word: string): string {
  const safe = word.startsWith('-') ? `./${word}` : word;
  if (/^[\w./-]+$/.test(safe)) return safe;
  return process.platform === 'win32' ? `"${safe}"` : `'${safe.replaceAll("'", "'\\''")}'`;
}

function netSaving({ file, source, tokens }: Candidate): number {
  const shelf = isPrivateName(source) ? SHELVES.private : SHELVES.shared;
  const plan = planSlim(file.source.text, { source, topicsFolder: topicsFolder(shelf) });
  // Text that the client cuts was never paid for, so moving it saves nothing.
  const forThisClient = tokens - plan.coreTokens - plan.indexTokens - plan.standingTokens;
  return plan.declined ? 0 : Math.min(plan.netSavedTokens, forThisClient);
}

/** `shellFolder` is where the user will type the command. */
export function nextStep(site: Site, files: readonly LoadedFile[], shellFolder: string): NextStep {
  const root = site.gitRoot ?? site.cwd;
  const atStart = files
    .filter(({ load }) => load === 'start')
    .map((file) => ({ file, source: portablePath(root, file.source.realPath), tokens: countTokens(file.sentText()) }));
  if (atStart.length === 0) {
    return { message: 'Nothing loads at start. Thrift can keep decisions between sessions.', command: REMEMBER };
  }

  const slimmed = slimmedFiles(root).filter((it) => atStart.some(({ source }) => source === it.path));
  const large = atStart
    .filter(({ source, tokens }) => tokens >= MIN_FILE_TOKENS && !slimmed.some((it) => it.path === source))
    .filter(({ source, file }) => isSourcePath(source) && !isInside(configFolder(site), file.source.path))
    .sort((a, b) => b.tokens - a.tokens);

  for (const [at, candidate] of large.slice(0, MAX_PLANS).entries()) {
    const netSavedTokens = netSaving(candidate);
    if (netSavedTokens <= 0) continue;
    const { realPath } = candidate.file.source;
    const percent = Math.round((netSavedTokens / sum(atStart, ({ tokens }) => tokens)) * 100);
    const others = large.length - at - 1;
    const message = [
      `Slimming ${reportedPath(site, realPath)} would really save ${plural(netSavedTokens, 'token')} (${percent}%) at the start of each session, net of its index and of Thrift itself.`,
      ...(others > 0 ? [`${plural(others, 'more file')} may gain too.`] : []),
      'This only shows the plan:',
    ].join(' ');
    const relative = portablePath(shellFolder, realPath);
    const name = relative.startsWith('../../../') ? realPath : relative;
    return { message, command: `thrift slim ${shellWord(name)}`, netSavedTokens };
  }

  if (slimmed.length > 0) {
    const net = sum(slimmed, (it) => it.movedTokens - it.indexTokens) - STANDING_TOKENS;
    const effect = net >= 0 ? `saves ${formatCount(net)}` : `costs ${formatCount(-net)}`;
    return {
      message: `Already slimmed, which ${effect} tokens at start, net. See the running total:`,
      command: 'thrift panel summary',
      netSavedTokens: 0,
    };
  }
  const why =
    large.length > 0
      ? 'too little of the large files could move'
      : `no project file at start reaches ${plural(MIN_FILE_TOKENS, 'token')}`;
  return {
    message: `Slimming would save nothing: ${why}. To keep them small, store new facts for recall:`,
    command: REMEMBER,
    netSavedTokens: 0,
  };
}
