import { listed } from '../../audit/names.js';
import { grouped } from '../../base/values.js';
import type { Client, Load } from '../../clients/client.js';
import { formatCount, plural } from '../../text/display.js';
import { readTopicFile } from '../../topics/topic-file.js';
import type { Comparison, Problem } from '../report.js';
import { isWithin } from '../repository/folders.js';
import { indexesIn } from '../repository/inventory.js';
import { atStart, type Loads } from '../repository/loads.js';
import { folderInWords } from './budgets.js';

export interface Versions {
  before: Loads;
  after: Loads;
}

/** The text of each file that the client loads from any folder, and of the topics that those list. */
function textsFor(loads: Loads, client: Client, load: Load): Map<string, string> {
  const files = loads.folders.flatMap((folder) => loads.of(client, folder).files);
  const texts = new Map<string, string>();
  for (const file of files.filter((one) => one.load === load)) {
    // A client's limit may cut a file from one folder and not from another.
    const [name, text] = [loads.nameOf(file), file.sentText()];
    if (text.length >= (texts.get(name)?.length ?? 0)) texts.set(name, text);
  }
  if (load === 'start') return texts;
  const { snapshot } = loads;
  const sources = files.map(({ source }) => source);
  for (const { file } of indexesIn(snapshot, sources).flatMap(({ topics }) => topics))
    texts.set(snapshot.nameOf(file), readTopicFile(snapshot.read(file)?.text ?? '').text);
  return texts;
}

/** A new folder was renamed from one that is gone, if most of its own instructions were that one's. */
function formerNames({ before, after }: Versions): (folder: string) => string {
  const ownLines = (loads: Loads, folder: string): Set<string> => {
    const files = loads.clients.flatMap((client) => atStart(loads.of(client, folder).files));
    const own = files.filter((file) => isWithin(folder, loads.nameOf(file)));
    return new Set(own.flatMap(({ source }) => source.text.split('\n').filter((line) => line.trim())));
  };
  const [old, now] = [new Set(before.folders), new Set(after.folders)];
  const gone = before.folders
    .filter((folder) => !now.has(folder))
    .map((folder) => ({ folder, lines: ownLines(before, folder) }));
  const names = new Map<string, string>();
  for (const folder of gone.length > 0 ? after.folders.filter((one) => !old.has(one)) : []) {
    const lines = [...ownLines(after, folder)];
    const [closest] = gone
      .map((one) => ({ ...one, shared: lines.filter((line) => one.lines.has(line)).length }))
      .sort((a, b) => b.shared - a.shared);
    if (closest && closest.shared > lines.length / 2) names.set(folder, closest.folder);
  }
  return (folder) => names.get(folder) ?? folder;
}

export function compare({ before, after }: Versions): Pick<Comparison, 'files' | 'folders'> {
  const files = after.clients.flatMap((client) =>
    (['start', 'on-demand'] as const).flatMap((load) => {
      const [old, now] = [textsFor(before, client, load), textsFor(after, client, load)];
      const changed = [...new Set([...old.keys(), ...now.keys()])].filter((path) => old.get(path) !== now.get(path));
      return changed.sort().map((path) => {
        const [beforeTokens, afterTokens] = [after.tokensIn(old.get(path) ?? ''), after.tokensIn(now.get(path) ?? '')];
        return { path, load, client: client.id, beforeTokens, afterTokens };
      });
    }),
  );
  const formerName = formerNames({ before, after });
  const folders = after.folders.flatMap((folder) =>
    after.clients.map((client) => ({
      folder,
      client: client.id,
      beforeTokens: before.startTokens(client, formerName(folder)),
      afterTokens: after.startTokens(client, folder),
    })),
  );
  const hasChanged = (one: { beforeTokens: number; afterTokens: number }): boolean =>
    one.beforeTokens !== one.afterTokens;
  return { files: files.filter(hasChanged), folders: folders.filter(hasChanged) };
}

/** The file that adds most to what the client loads there. */
function mostGrown({ before, after }: Versions, client: Client, folder: string): string {
  const growth = new Map<string, number>();
  for (const [loads, sign] of [
    [after, 1],
    [before, -1],
  ] as const) {
    for (const file of atStart(loads.of(client, folder).files)) {
      const name = loads.nameOf(file);
      growth.set(name, (growth.get(name) ?? 0) + sign * loads.tokensOf([file]));
    }
  }
  return [...growth].reduce((most, one) => (one[1] > most[1] ? one : most))[0];
}

function firstNewLine({ before, after }: Versions, name: string): number {
  const linesOf = ({ snapshot }: Loads): string[] => snapshot.read(snapshot.pathOf(name))?.text.split('\n') ?? [];
  const old = new Set(linesOf(before));
  return linesOf(after).findIndex((line) => !old.has(line)) + 1 || 1;
}

/** One finding for each file that is to blame, with the folder and client that it costs most. */
export function overGrowth(versions: Versions, { ref, folders }: Comparison, maxGrowth: number): Problem[] {
  const excesses = folders
    .map((change) => ({ ...change, growth: change.afterTokens - change.beforeTokens }))
    .filter(({ growth }) => growth > maxGrowth)
    .sort((a, b) => b.growth - a.growth)
    .map((change) => {
      const client = versions.after.clients.find(({ id }) => id === change.client) as Client;
      return { ...change, name: client.name, path: mostGrown(versions, client, change.folder) };
    });
  return [...grouped(excesses, ({ path }) => path).values()].map((same) => {
    const { path, folder, name, growth, beforeTokens, afterTokens } = same[0] as (typeof same)[number];
    const others = new Set(same.map((one) => one.name).filter((other) => other !== name));
    const also = others.size > 0 ? ` Also over the limit: ${listed([...others])}.` : '';
    return {
      kind: 'growth',
      path,
      line: firstNewLine(versions, path),
      message: `Started in ${folderInWords(folder)}, ${name} loads ${plural(growth, 'token')} more than at ${ref} (${formatCount(beforeTokens)} to ${formatCount(afterTokens)}). The limit is ${plural(maxGrowth, 'token')} more.${also}`,
      fix: 'Shorten the new text, or move it to a topic: put <!-- thrift:when OCCASION --> below its heading and run thrift slim --apply.',
    };
  });
}
