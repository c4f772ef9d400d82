// Audit's findings, from every folder and for the repository's own files.

import { loadingProblems, pathProblems } from '../../audit/findings.js';
import type { Finding } from '../../audit/report.js';
import type { Tree } from '../../audit/tree.js';
import type { SourceFile } from '../../clients/disk.js';
import { findDirectives } from '../../text/directives.js';
import { withLinesEmptied } from '../../text/literals.js';
import type { Problem } from '../report.js';
import { isWithin } from '../repository/folders.js';
import type { Loads } from '../repository/loads.js';

const FIXES: Record<Finding['kind'], string> = {
  encoding: 'Save it as UTF-8.',
  cut: 'Shorten or slim this file, or one that is loaded before it.',
  repeat: 'Keep the text in one of the two files.',
  skipped: 'Remove that cause, or delete the file if it is not meant to load.',
  scope: 'Correct its front matter.',
  'missing-path': 'Correct the path, or delete the mention.',
};

/** Some messages end in their own advice. */
const ADVICE = /(?<=\.) ((?:Save|Put|Write|Repeat|Keep|Delete|Choose) [^"]*(?:"\w+:" instead\.)?)$/;

function asProblem({ kind, path, line = 1, message, clients, missing }: Finding): Problem {
  return {
    kind,
    path,
    line,
    message: message.replace(ADVICE, ''),
    fix: ADVICE.exec(message)?.[1] ?? FIXES[kind],
    clients,
    missing,
  };
}

export function loadingWarnings(loads: Loads): Problem[] {
  const { snapshot } = loads;
  const subfolders = loads.folders.slice(1);
  const fromRoot = loads.clients.map((client) => loads.of(client, '.', subfolders));
  const fromEach = loads
    .all()
    .map((loading) => ({ ...loading, site: snapshot.siteIn(loading.folder, [loading.folder]) }));
  // What lies above a folder is judged from there. From below, each of its imports would need approval.
  const loadings = [...fromRoot, ...fromEach].map((loading) => ({
    ...loading,
    skipped: loading.skipped.filter(({ path }) => isWithin(loading.folder, snapshot.nameOf(path))),
  }));
  const problems = loadingProblems(snapshot.siteIn('.', subfolders), loadings).map(asProblem);
  // Clients that count the same repeat or cut differently still need only one edit.
  const byPlace = new Map<string, Problem>();
  for (const problem of problems) {
    const key = `${problem.kind} ${problem.line} ${problem.path}`;
    const first = byPlace.get(key) ?? problem;
    byPlace.set(key, { ...first, clients: [...new Set([first, problem].flatMap(({ clients = [] }) => clients))] });
  }
  return [...byPlace.values()];
}

export function deadPaths({ snapshot }: Loads, tree: Tree, sources: readonly SourceFile[]): Problem[] {
  // Thrift's own comments hold globs and commands, and the globs have a check of their own.
  const prose = sources.map((source) => {
    const lines = source.text.split('\n');
    return { ...source, text: withLinesEmptied(lines, findDirectives(lines)).join('\n') };
  });
  return pathProblems({ site: snapshot.siteIn('.'), tree }, prose).map(asProblem);
}
