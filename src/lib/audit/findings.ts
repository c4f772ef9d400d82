import type { LoadedFile, Site } from '../clients/client.js';
import type { SourceFile } from '../clients/disk.js';
import { realPath } from '../disk/files.js';
import { formatCount, plural, preview } from '../text/display.js';
import { encodeText } from '../text/encoding.js';
import { countTokens } from '../text/tokens.js';
import { findMissingPaths } from './missing-paths.js';
import { listed, reportedPath } from './names.js';
import { findRepeats } from './repeats.js';
import type { Finding } from './report.js';
import type { ClientLoading, Survey } from './survey.js';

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

function garbled(site: Site, { client, files }: ClientLoading): ClientFinding[] {
  if (!client.instructions.garblesUtf16) return [];
  return files
    .filter(({ source }) => source.form.encoding.startsWith('utf-16'))
    .map(({ source }) => {
      const tokens = countTokens(encodeText(source.text, source.form).toString());
      const says = (clients: string): string =>
        `Saved as UTF-16, so ${clients} sends ${formatCount(tokens)} tokens of garbage instead. Save it as UTF-8.`;
      return { kind: 'encoding', path: reportedPath(site, source.path), tokens, says };
    });
}

function skips(site: Site, { files, skipped }: ClientLoading): ClientFinding[] {
  const loaded = new Set(files.map(({ source }) => source.realPath));
  return skipped
    .filter(({ path, isIntended }) => !isIntended && !loaded.has(realPath(path)))
    .map(({ path, reason }) => ({
      kind: 'skipped',
      path: reportedPath(site, path),
      says: (clients) => `Not loaded by ${clients}: ${reason}.`,
    }));
}

function repeats(site: Site, files: readonly LoadedFile[]): ClientFinding[] {
  const together = files.filter(({ load }) => load === 'start');
  return findRepeats(together.map((file) => file.sentText())).flatMap(({ later, earlier, tokens, firstLine }) => {
    const [source, original] = [together[later]?.source, together[earlier]?.source];
    if (!source || !original || tokens < MIN_REPEATED_TOKENS) return [];
    const what = original === source ? 'are imported again' : `repeat ${reportedPath(site, original.path)}`;
    const says = (clients: string): string =>
      `${formatCount(tokens)} tokens ${what} ("${preview(firstLine, 32)}"). Sent twice by ${clients}.`;
    const line = lineOf(source, firstLine, 'indexOf');
    return [{ kind: 'repeat', path: reportedPath(site, source.path), line, tokens, says }];
  });
}

function merged(loadings: readonly ClientLoading[], find: (loading: ClientLoading) => ClientFinding[]): Finding[] {
  const groups = new Map<string, { finding: ClientFinding; clients: Set<string> }>();
  for (const loading of loadings) {
    for (const finding of find(loading)) {
      const key = `${finding.path}\n${finding.says('')}`;
      const group = groups.get(key) ?? { finding, clients: new Set() };
      group.clients.add(loading.client.name);
      groups.set(key, group);
    }
  }
  return [...groups.values()]
    .map(({ finding: { says, ...finding }, clients }) => ({ ...finding, message: says(listed([...clients])) }))
    .sort((a, b) => (b.tokens ?? 0) - (a.tokens ?? 0));
}

/** What is wrong with the files of these clients, the gravest kinds first. */
export function findProblems({ site, tree }: Survey, loadings: readonly ClientLoading[]): Finding[] {
  const sources = new Map(loadings.flatMap(({ files }) => files.map(({ source }) => [source.realPath, source])));
  const missing = findMissingPaths(site, tree, [...sources.values()]).map(
    ({ source, line, path }): Finding => ({
      kind: 'missing-path',
      path: reportedPath(site, source.realPath),
      line,
      missing: path,
      message: `Refers to ${path}, which does not exist.`,
    }),
  );
  return [
    ...merged(loadings, (loading) => garbled(site, loading)),
    ...merged(loadings, ({ files }) => cuts(site, files)),
    ...merged(loadings, ({ files }) => repeats(site, files)),
    ...merged(loadings, (loading) => skips(site, loading)),
    ...missing,
  ];
}
