import path from 'node:path';
import { realPath } from '../../disk/files.js';
import { foldersUpFrom, isInside } from '../../disk/paths.js';
import type { Instructions, LoadedFile, Loading, Pitfall, Site, SkippedFile } from '../client.js';
import type { SourceFile } from '../disk.js';
import { globField, lineField, splitFrontMatter } from '../front-matter.js';
import { AT_START, IN_ITS_FOLDER, onMatch, type Trigger } from '../rules.js';
import { isImportable } from './importable.js';
import { autoMemory } from './memory.js';
import { configFolder } from './paths.js';
import { readSwitches, type Switches } from './switches.js';
import { importsOf, isEmptyWhenSent, sentTextOf } from './text.js';

const MAX_HOPS = 4;
const SHARED_NAMES = ['CLAUDE.md', '.claude/CLAUDE.md'];
const LOCAL_NAME = 'CLAUDE.local.md';
const AGENTS_NAMES = ['AGENTS.md', '.claude/AGENTS.md'];
const REPLACED = 'a CLAUDE.md takes its place';

/** How a file was reached. Its imports inherit this. */
interface Origin {
  trigger: Trigger;
  /** The user's own files may import from anywhere. */
  isUsers?: boolean;
  isRule?: boolean;
}

/** A rule with `paths:` waits for a matching file, unless they all mean "everything". */
function scopeOf(source: SourceFile): Trigger | undefined {
  const globs = globField(splitFrontMatter(source.text).frontMatter, 'paths');
  const isEverything = globs.every((glob) => ['', '**'].includes(glob.replace(/\/\*\*$/, '')));
  return isEverything ? undefined : onMatch(globs);
}

class Collector {
  readonly files = new Map<string, LoadedFile>();
  readonly skipped: SkippedFile[] = [];

  constructor(
    private readonly site: Site,
    private readonly switches: Switches,
  ) {}

  /** Whether the file would be sent if its turn came. */
  counts(file: string): boolean {
    const source = this.site.disk.read(file);
    return source !== undefined && !isEmptyWhenSent(source.text) && !this.switches.isExcluded(file);
  }

  hasCopyOf(file: string): boolean {
    const text = this.site.disk.read(file)?.text.trim();
    return text !== undefined && [...this.files.values()].some(({ source }) => source.text.trim() === text);
  }

  add(file: string, origin: Origin, importers: readonly string[] = []): void {
    const source = this.site.disk.read(file);
    if (!source || this.files.has(source.realPath) || isEmptyWhenSent(source.text)) return;
    if (this.switches.isExcluded(file)) {
      this.skipped.push({ path: file, reason: 'claudeMdExcludes leaves it out', isIntended: true });
      return;
    }
    const scope = origin.isRule ? scopeOf(source) : undefined;
    const importer = importers.at(-1);
    const note = importer && `imported by ${path.basename(importer)}`;
    const trigger = scope ?? { load: origin.trigger.load, note: note ?? origin.trigger.note };
    this.files.set(source.realPath, { source, ...trigger, sentText: () => sentTextOf(source.text) });
    // Claude Code reads UTF-16 as UTF-8, and finds no import in what comes out.
    if (!source.form.encoding.startsWith('utf-16')) this.addImports(source, origin, [...importers, file]);
  }

  addRules(folder: string, origin: Origin): void {
    for (const file of this.site.disk.filesBelow(folder, /\.md$/)) {
      const target = this.site.disk.read(file)?.realPath ?? file;
      if (target === file || this.mayReach(target, origin)) this.add(target, { ...origin, isRule: true });
      else this.skipped.push({ path: file, reason: 'it links outside the working folder, which needs your approval' });
    }
  }

  private mayReach(realPath: string, origin: Origin): boolean {
    return origin.isUsers || isInside(this.site.cwd, realPath) || this.switches.allowsExternalImports();
  }

  private addImports(importer: SourceFile, origin: Origin, importers: readonly string[]): void {
    const resolve = (name: string): string =>
      name.startsWith('~/') ? path.join(this.site.home, name.slice(2)) : path.resolve(importer.realPath, '..', name);
    const exists = (name: string): boolean => this.site.disk.isFile(resolve(name));

    for (const file of importsOf(importer.text, exists).map(resolve)) {
      const skip = (reason: string): number => this.skipped.push({ path: file, reason });
      if (!isImportable(file)) skip(`it does not import ${path.extname(file)} files`);
      else if (importers.length > MAX_HOPS) skip(`it is more than ${MAX_HOPS} imports deep`);
      else if (this.mayReach(this.site.disk.read(file)?.realPath ?? file, origin)) this.add(file, origin, importers);
      else skip('an import from outside the working folder needs your approval');
    }
  }
}

/** A worktree inside its main tree has its own copy of the committed files, so the main tree's are left out. */
function surroundsWorktree({ gitRoot, mainRoot }: Site, folder: string): boolean {
  if (!gitRoot || !mainRoot || !isInside(mainRoot, gitRoot)) return false;
  return isInside(mainRoot, folder) && !isInside(gitRoot, folder);
}

function addInstructions(site: Site, switches: Switches, collector: Collector): void {
  const config = configFolder(site);
  const userFile = path.join(config, 'CLAUDE.md');
  collector.add(userFile, { trigger: AT_START, isUsers: true });
  collector.addRules(path.join(config, 'rules'), { trigger: AT_START, isUsers: true });

  const sharedIn = (folder: string, names: readonly string[]): string[] =>
    surroundsWorktree(site, folder) ? [] : site.disk.pathsIn(folder, names);
  const hasOwnFile = (folder: string): boolean =>
    [...sharedIn(folder, SHARED_NAMES), ...site.disk.pathsIn(folder, [LOCAL_NAME])].some(
      (file) => file !== userFile && collector.counts(file),
    );
  const chain = foldersUpFrom(site.cwd).reverse();
  const isFallback = switches.mode === 'claude-md-or-agents-md';
  const readsAgents = isFallback ? !chain.some(hasOwnFile) : switches.mode === 'claude-md-and-agents-md';

  const addFolder = (folder: string, trigger: Trigger): void => {
    for (const file of sharedIn(folder, SHARED_NAMES)) collector.add(file, { trigger });
    for (const rules of sharedIn(folder, ['.claude/rules'])) collector.addRules(rules, { trigger });
    for (const file of site.disk.pathsIn(folder, [LOCAL_NAME])) collector.add(file, { trigger });
    for (const file of sharedIn(folder, AGENTS_NAMES)) {
      if (readsAgents && !(isFallback && hasOwnFile(folder))) {
        if (isFallback || !collector.hasCopyOf(file)) collector.add(file, { trigger });
      } else if (isFallback && collector.counts(file)) {
        collector.skipped.push({ path: file, reason: REPLACED, isIntended: true });
      }
    }
  };
  for (const folder of chain) addFolder(folder, AT_START);
  for (const folder of site.subfolders) addFolder(folder, IN_ITS_FOLDER);
}

function pitfalls(site: Site, { files, skipped }: Loading): Pitfall[] {
  const hasOwnFile = (folder: string): boolean =>
    site.disk.readAll(site.disk.pathsIn(folder, [...SHARED_NAMES, LOCAL_NAME])).length > 0;
  const replaced = new Set(skipped.filter(({ reason }) => reason === REPLACED).map((skip) => skip.path));
  const loaded = new Set(files.map(({ source }) => source.realPath));
  const unread = site.subfolders
    .filter((folder) => !hasOwnFile(folder))
    .map((folder) => path.join(folder, 'AGENTS.md'))
    .filter((file) => replaced.has(file) && !loaded.has(realPath(file)));
  const unscoped = files.filter(({ source, load }) => {
    if (load !== 'start' || !source.path.includes(path.join('.claude', 'rules'))) return false;
    const { frontMatter } = splitFrontMatter(source.text);
    const isMeantAlways = lineField(frontMatter, 'alwaysApply') === 'true';
    return !isMeantAlways && globField(frontMatter, 'globs').some((glob) => !/^\*\*(\/\*)?$/.test(glob));
  });
  const [unreadMessage, unscopedMessage] = [
    'Not loaded by Claude Code, because a CLAUDE.md above it turns AGENTS.md off. Put a CLAUDE.md beside it that says @AGENTS.md.',
    'Claude Code ignores "globs:", and sends this rule in every request. Write "paths:" instead.',
  ];
  return [
    ...unread.map((file): Pitfall => ({ kind: 'skipped', path: file, message: unreadMessage })),
    ...unscoped.map(({ source }): Pitfall => ({ kind: 'scope', path: source.path, message: unscopedMessage })),
  ];
}

function load(site: Site): Loading {
  const switches = readSwitches(site);
  if (switches.isDisabled) return { files: [], skipped: [] };
  const collector = new Collector(site, switches);
  if (switches.mode !== 'managed-only') addInstructions(site, switches, collector);
  const memory = switches.memoryFolder ? autoMemory(site, switches.memoryFolder) : [];
  return { files: [...collector.files.values(), ...memory], skipped: collector.skipped };
}

export const instructions: Instructions = {
  evidence: 'observed',
  entryFiles: [...SHARED_NAMES, LOCAL_NAME, 'AGENTS.md'],
  ruleFolders: ['.claude/rules'],
  loadsRulesAt: ['read', 'edit', 'cat'],
  globalFiles: (site) => [path.join(configFolder(site), 'CLAUDE.md')],
  sentTextOf,
  importsOf,
  assumesUtf8: true,
  pitfalls,
  autoMemoryFolder: (site) => readSwitches(site).memoryFolder,
  load,
};
