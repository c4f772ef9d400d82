import path from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { isCount } from '../../base/values.js';
import { formatCount } from '../../text/display.js';
import { normaliseNewlines } from '../../text/encoding.js';
import type { Instructions, Loading, Site } from '../client.js';
import type { SourceFile } from '../disk.js';
import { AT_START, aboveSubmodule, whole } from '../rules.js';
import { stringsOf } from '../settings.js';
import { configFolder, readProjectConfig } from './config.js';

const NAMES = ['AGENTS.override.md', 'AGENTS.md'];
const DEFAULT_MAX_BYTES = 32_768;

/** Adds the files in order until they have used up `maxBytes` between them. */
function addUnderCap(loading: Loading, sources: readonly SourceFile[], maxBytes: number): void {
  const limit = `${formatCount(maxBytes)} bytes`;
  let bytesLeft = maxBytes;
  for (const source of sources) {
    // The cap is on the bytes as saved, so Windows line ends use it up sooner.
    const bytes = Buffer.from(source.text.replaceAll('\n', source.form.newline));
    if (bytesLeft === 0) {
      loading.skipped.push({ path: source.path, reason: `the limit of ${limit} is already used up` });
    } else if (bytes.length <= bytesLeft) {
      loading.files.push(whole(source, AT_START));
    } else {
      const sent = normaliseNewlines(new StringDecoder().write(bytes.subarray(0, bytesLeft)));
      const cut = { text: source.text.slice(sent.length), limit };
      loading.files.push({ source, ...AT_START, sentText: () => sent.trim(), cut });
    }
    bytesLeft = Math.max(0, bytesLeft - bytes.length);
  }
}

const globalFiles = (site: Site): string[] => NAMES.map((name) => path.join(configFolder(site), name));

function load(site: Site): Loading {
  const { disk } = site;
  const { folders, settings: config, isDistrusted } = readProjectConfig(site);
  const names = [...new Set([...NAMES, ...stringsOf(config.project_doc_fallback_filenames)])];

  const global = disk.readAll(globalFiles(site)).slice(0, 1);
  const loading: Loading = { files: global.map((source) => whole(source, AT_START)), skipped: [] };
  const project = folders.flatMap((folder) => {
    // The first name that exists wins, even if the file is empty.
    const [winner, ...losers] = disk.pathsIn(folder, names).flatMap((file) => disk.read(file) ?? []);
    if (!winner) return [];
    const reason = `${path.basename(winner.path)} takes its place`;
    loading.skipped.push(...losers.map((loser) => ({ path: loser.path, reason, isIntended: true })));
    return winner.text.trim() === '' ? [] : [winner];
  });
  if (isDistrusted) {
    loading.skipped.push(
      ...project.map((source) => ({ path: source.path, reason: 'the project is marked untrusted' })),
    );
    return loading;
  }
  addUnderCap(
    loading,
    project,
    isCount(config.project_doc_max_bytes) ? config.project_doc_max_bytes : DEFAULT_MAX_BYTES,
  );
  return loading;
}

export const instructions: Instructions = {
  evidence: 'observed',
  entryFiles: NAMES.toReversed(),
  globalFiles,
  assumesUtf8: true,
  pitfalls: (site) => aboveSubmodule(site, 'Codex', NAMES, readProjectConfig(site).folders),
  load,
};
