import fs from 'node:fs';
import type { Client, LoadedFile, Site } from '../clients/client.js';
import type { SourceFile } from '../clients/disk.js';
import { realPath } from '../disk/files.js';
import { formatCount, plural, preview } from '../text/display.js';
import { countTokens } from '../text/tokens.js';
import { generatorOf } from '../topics/generators.js';
import { findIndex } from '../topics/topic-index.js';
import { findMissingPaths } from './missing-paths.js';
import { listed, reportedPath } from './names.js';
import { findRepeats } from './repeats.js';
import type { Finding } from './report.js';
import { isOnlyStored } from './stored.js';
import type { ClientLoading, Survey } from './survey.js';

type Loaded = Pick<ClientLoading, 'client' | 'files' | 'skipped'> &
  Partial<Pick<ClientLoading, 'inventory'>> & {
    /** Where the client was started, if that differs from one loading to the next. */
    site?: Site;
  };

/** Less is a shared heading or a stock phrase. */
const MIN_REPEATED_TOKENS = 12;

/** A finding that holds for one client. Equal ones are merged, and `says` then gets all their names. */
interface ClientFinding extends Omit<Finding, 'message'> {
  says: (clients: string) => string;
}

function lineOf(source: SourceFile, text: string, search: 'indexOf' | 'lastIndexOf'): number | undefined {
  const offset = source.text[search](text);
  return offset < 0 ? undefined : source.text.slice(0, offset).split('\n').length;
}

function cuts(site: Site, files: readonly LoadedFile[]): ClientFinding[] {
  return files.flatMap(({ source, cut }) => {
    if (!cut || cut.text.trim() === '') return [];
    const tokens = countTokens(cut.text);
    const says = (clients: string): string =>
      `${clients} stops at ${cut.limit} and never sees the last ${plural(tokens, 'token')}.`;
    const line = lineOf(source, cut.text, 'lastIndexOf');
    return [{ kind: 'cut', path: reportedPath(site, source.path), line, tokens, says }];
  });
}

function garbled(site: Site, { client, files, inventory }: Loaded): ClientFinding[] {
  const sentWhole = files.map(({ source }) => source);
  const described = site.disk.readAll(inventory?.definitions.map(({ path }) => path) ?? []);
  return [...sentWhole, ...described].flatMap((source): ClientFinding[] => {
    const { path, form } = source;
    if (form.encoding === 'utf-8' && !form.isDamaged) return [];
    const finding = { kind: 'encoding', path: reportedPath(site, path) } as const;
    const isUtf16 = form.encoding.startsWith('utf-16');
    const saved = form.isDamaged ? 'Some bytes are not UTF-8' : `Saved as ${isUtf16 ? 'UTF-16' : form.encoding}`;
    const advising = (effect: (clients: string) => string) => (clients: string) =>
      `${saved}, so ${effect(clients)}. Save it as UTF-8.`;
    if (!client.instructions.assumesUtf8 || !sentWhole.includes(source))
      return [{ ...finding, says: advising((who) => `${who} may garble it`) }];

    const sent = fs.readFileSync(path, 'utf8');
    if (isUtf16) {
      const tokens = countTokens(sent);
      return [
        { ...finding, tokens, says: advising((who) => `${who} would send ${formatCount(tokens)} tokens of garbage`) },
      ];
    }
    const line = sent.slice(0, sent.indexOf('\ufffd')).split('\n').length;
    const lost = plural(sent.split('\ufffd').length - 1, 'character');
    return [{ ...finding, line, says: advising((who) => `${who} would garble ${lost}`) }];
  });
}

/** One for each file: what is known of a client says more than what may be. */
function encodings(site: Site, loadings: readonly Loaded[]): Finding[] {
  const knownFirst = [true, false].flatMap((isKnown) =>
    merged(
      loadings.filter(({ client }) => !!client.instructions.assumesUtf8 === isKnown),
      (loading) => garbled(site, loading),
    ),
  );
  return knownFirst.filter(({ path }, at) => knownFirst.findIndex((other) => other.path === path) === at);
}

function pitfalls(site: Site, loading: Loaded): Finding[] {
  const found = loading.client.instructions.pitfalls?.(loading.site ?? site, loading) ?? [];
  return found
    .filter(({ path }) => !isOnlyStored(site, path))
    .map((pitfall) => ({ ...pitfall, path: reportedPath(site, pitfall.path), clients: [loading.client.id] }));
}

function skips(site: Site, { files, skipped }: Loaded): ClientFinding[] {
  const loaded = new Set(files.map(({ source }) => source.realPath));
  return skipped
    .filter(({ path, isIntended }) => !isIntended && !loaded.has(realPath(path)))
    .map(({ path, reason }) => ({
      kind: 'skipped',
      path: reportedPath(site, path),
      says: (clients) => `Not loaded by ${clients}: ${reason}.`,
    }));
}

/** Each slimmed file needs an index of its own, however alike they read. */
function withoutIndex(text: string): string {
  const lines = text.split('\n');
  const index = text.includes('/topics') ? findIndex(lines) : undefined;
  return index ? lines.filter((_, at) => !index.positions.has(at)).join('\n') : text;
}

function adviceOnRepeat({ disk, gitRoot, cwd }: Site, source: SourceFile, original: SourceFile): string {
  if (source === original) return 'Delete one of the imports.';
  if (source.realPath === original.realPath) return 'Delete the link if nobody needs it: both names are one file.';
  const [one, other] = [source, original].map(({ path }) =>
    generatorOf(path, gitRoot ?? cwd, (file) => disk.read(file)?.text),
  );
  return one && one === other
    ? `Choose fewer clients in ${one.name}'s settings if you can: it writes both files from ${one.sourceFolder}/.`
    : 'Keep the text in one of the two files.';
}

function repeats(site: Site, files: readonly LoadedFile[]): ClientFinding[] {
  const together = files.filter(({ load }) => load === 'start');
  return findRepeats(together.map((file) => withoutIndex(file.sentText()))).flatMap(
    ({ later, earlier, tokens, firstLine }) => {
      const [source, original] = [together[later]?.source, together[earlier]?.source];
      if (!source || !original || tokens < MIN_REPEATED_TOKENS) return [];
      const other = reportedPath(site, original.path);
      const what = original === source ? 'are imported a second time' : `repeat ${other}`;
      const advice = adviceOnRepeat(site, source, original);
      const says = (clients: string): string =>
        `${formatCount(tokens)} tokens ${what} ("${preview(firstLine, 32)}"), and are sent twice by ${clients}. ${advice}`;
      const line = lineOf(source, firstLine, 'indexOf');
      return [{ kind: 'repeat', path: reportedPath(site, source.path), line, tokens, says }];
    },
  );
}

function merged(loadings: readonly Loaded[], find: (loading: Loaded) => ClientFinding[]): Finding[] {
  const groups = new Map<string, { finding: ClientFinding; clients: Set<Client> }>();
  for (const loading of loadings) {
    for (const finding of find(loading)) {
      const key = `${finding.path}\n${finding.says('')}`;
      const group = groups.get(key) ?? { finding, clients: new Set() };
      group.clients.add(loading.client);
      groups.set(key, group);
    }
  }
  return [...groups.values()]
    .map(({ finding: { says, ...finding }, clients }) => ({
      ...finding,
      message: says(listed([...clients].map(({ name }) => name))),
      clients: [...clients].map(({ id }) => id),
    }))
    .sort((a, b) => (b.tokens ?? 0) - (a.tokens ?? 0));
}

/** What goes wrong as these clients load their files, the gravest kinds first. */
export function loadingProblems(site: Site, loadings: readonly Loaded[]): Finding[] {
  return [
    ...encodings(site, loadings),
    ...merged(loadings, ({ files }) => cuts(site, files)),
    ...merged(loadings, ({ files }) => repeats(site, files)),
    ...merged(loadings, (loading) => skips(site, loading)),
    ...loadings.flatMap((loading) => pitfalls(site, loading)),
  ];
}

export function pathProblems({ site, tree }: Pick<Survey, 'site' | 'tree'>, sources: readonly SourceFile[]): Finding[] {
  const once = new Map(sources.map((source) => [source.realPath, source]));
  return findMissingPaths(site, tree, [...once.values()]).map(({ source, line, path }) => ({
    kind: 'missing-path',
    path: reportedPath(site, source.realPath),
    line,
    missing: path,
    message: `Refers to ${path}, which does not exist.`,
  }));
}

export function findProblems(survey: Survey, loadings: readonly ClientLoading[]): Finding[] {
  const sources = loadings.flatMap(({ files }) => files.map(({ source }) => source));
  return [...loadingProblems(survey.site, loadings), ...pathProblems(survey, sources)];
}
