// The project's instruction files that are large enough to slim, and what the rules would save on each.
import path from 'node:path';
import type { LoadedFile, Site } from '../clients/client.js';
import { instructionNames } from '../clients/registry.js';
import { findCheckout } from '../disk/git.js';
import { portablePath } from '../disk/paths.js';
import { MIN_FILE_TOKENS } from '../slim/figures.js';
import { planSlim } from '../slim/planner.js';
import { isGlobal } from '../slim/target.js';
import { countTokens } from '../text/tokens.js';
import { generatorOf } from '../topics/generators.js';
import { isPrivateName, isSourcePath, SLIM_FOLDERS } from '../topics/record.js';
import { readSlimmed } from '../topics/slimmed.js';
import { reportedPath } from './names.js';
import type { FileSaving } from './report.js';
import { type ClientLoading, TOPIC_NOTE } from './survey.js';
import { ownerOf } from './tree.js';

/** Planning is the slow part of an audit. */
const MAX_PLANS = 100;

/** A scoped rule or a notebook is loaded only for its own occasion already. */
function isStanding({ source, load, note }: LoadedFile): boolean {
  if (load === 'start' || instructionNames('entryFiles').includes(path.basename(source.path))) return true;
  return note !== TOPIC_NOTE && ownerOf(source.path) === path.dirname(source.path);
}

/** Those of this repository that are still in one piece, largest first. A file counts as the first client loads it. */
export function largeFiles(site: Site, loadings: readonly ClientLoading[]): LoadedFile[] {
  const root = site.gitRoot ?? site.cwd;
  const isOwn = (file: string): boolean =>
    isSourcePath(portablePath(root, file)) && findCheckout(path.dirname(file))?.root === site.gitRoot;
  const files = loadings.flatMap((loading) => loading.files).filter(isStanding);
  return [...new Map(files.toReversed().map((file) => [file.source.realPath, file])).values()]
    .filter(({ source }) => source.text.length >= MIN_FILE_TOKENS && isOwn(source.realPath))
    .map((file) => ({ file, tokens: countTokens(file.sentText()) }))
    .filter(({ file, tokens }) => tokens >= MIN_FILE_TOKENS && !isGlobal(file.source.realPath, site))
    .filter(({ file }) => !readSlimmed(file.source.realPath, root))
    .sort((one, other) => other.tokens - one.tokens)
    .map(({ file }) => file);
}

function savingOn(site: Site, file: LoadedFile): FileSaving | undefined {
  const root = site.gitRoot ?? site.cwd;
  const { realPath, text } = file.source;
  if (generatorOf(realPath, root, (name) => site.disk.read(name)?.text)) return undefined;
  const source = portablePath(root, realPath);
  const folder = file.load === 'start' ? '.' : portablePath(root, ownerOf(realPath)) || '.';
  const slimFolder = SLIM_FOLDERS[isPrivateName(source) ? 'private' : 'shared'];
  const plan = planSlim(text, { site: { source, folder, slimFolder } });
  if (plan.declined === 'generated') return undefined;

  // Text that the client cuts was never paid for, so moving it saves nothing.
  const tokens = countTokens(file.sentText());
  const net = Math.min(plan.netSavedTokens, tokens - plan.coreTokens - plan.indexTokens - plan.standingTokens);
  const gains = !plan.declined && net > plan.readingTokens;
  return {
    path: reportedPath(site, realPath),
    load: file.load,
    tokens,
    netSavedTokens: gains ? net : 0,
    savedAfterReadingTokens: gains ? net - plan.readingTokens : 0,
  };
}

/** The largest saving first. Generated files are left out. */
export function rankBySaving(site: Site, loadings: readonly ClientLoading[]): FileSaving[] {
  return largeFiles(site, loadings)
    .slice(0, MAX_PLANS)
    .flatMap((file) => savingOn(site, file) ?? [])
    .sort((one, other) => other.savedAfterReadingTokens - one.savedAfterReadingTokens);
}
