import { portablePath } from '../../disk/paths.js';
import { type SlimmedFile, textOrNothing } from '../../topics/slimmed.js';
import { clientsOf, findCopies, saysTheSame, wantedCopies } from './copies.js';

/** Paths are from the project's root. */
export interface Drift {
  file: string;
  topic: string;
  /** `edited`: the copy has words that its topic lacks. `left-over`: its topic is gone, or has no `paths`. */
  kind: 'edited' | 'outdated' | 'missing' | 'left-over';
  fix: string;
}

const RENEW = 'Run thrift slim --apply on its file.';

export const moveEdit = (topic: string): string =>
  `Move the edit to ${topic}, delete the copy, and run thrift slim --native again.`;

/** The native copies that do not say what their topics do. Reads, and never writes. */
export function driftedCopies(root: string, slimmed: SlimmedFile): Drift[] {
  const folder = portablePath(root, slimmed.folder) || '.';
  const paths = slimmed.topics.map(({ file }) => portablePath(root, file));
  const found = findCopies(root, folder, paths);
  if (found.length === 0) return [];
  const topics = slimmed.topics.map(({ file }) => ({
    path: portablePath(root, file),
    text: textOrNothing(file) ?? '',
  }));
  const wanted = wantedCopies(clientsOf(found), folder, topics);

  const missing = wanted.filter(({ file }) => !found.some((copy) => copy.file === file));
  return [
    ...found.flatMap(({ file, topic, ...copy }): Drift[] => {
      const fresh = wanted.find((one) => one.file === file);
      if (fresh && saysTheSame(fresh, { file, topic, ...copy })) return [];
      if (copy.isEdited) return [{ file, topic, kind: 'edited', fix: moveEdit(topic) }];
      return [{ file, topic, kind: fresh ? 'outdated' : 'left-over', fix: RENEW }];
    }),
    ...missing.map(({ file, topic }): Drift => ({ file, topic, kind: 'missing', fix: RENEW })),
  ];
}
