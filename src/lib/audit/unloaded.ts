import path from 'node:path';
import { instructionNames } from '../clients/registry.js';
import { countTokens } from '../text/tokens.js';
import { reportedPath } from './names.js';
import type { UnloadedFile } from './report.js';
import type { Survey } from './survey.js';

const TRUE_NAMES = instructionNames('entryFiles');

function reasonFor(file: string, { site, loadings }: Survey): string | undefined {
  for (const { client, skipped } of loadings) {
    const skip = skipped.find((candidate) => candidate.path === file);
    if (skip) return `${client.name}: ${skip.reason}`;
  }
  const name = path.basename(file);
  const trueName = TRUE_NAMES.find((known) => known !== name && known.toLowerCase() === name.toLowerCase());
  if (trueName) return `clients look for ${trueName}`;
  return file === path.join(site.cwd, 'MEMORY.md') ? 'thrift recall reads it' : undefined;
}

/** The instruction files and notebooks that no client loads, at start or later. */
export function unloadedFiles(survey: Survey): UnloadedFile[] {
  const { site, tree, loadings, notebooks } = survey;
  const seen = new Set(loadings.flatMap(({ files }) => files.map(({ source }) => source.realPath)));
  const reasons = new Map(
    notebooks.map(({ file, memory }) => [file.source.path, `no agent's definition says "memory: ${memory}"`]),
  );

  return site.disk.readAll([...tree.instructionFiles, ...reasons.keys()]).flatMap((source) => {
    if (seen.has(source.realPath)) return [];
    seen.add(source.realPath);
    const reason = reasons.get(source.path) ?? reasonFor(source.path, survey);
    return [{ path: reportedPath(site, source.path), tokens: countTokens(source.text.trim()), reason }];
  });
}
