// The index knows only a memory's last version. An export needs the earlier ones to tell its own words from others'.
import { changedAt, sumOf } from '../memory/sources/exported.js';
import { withEntries } from '../memory/store/log.js';

export interface History {
  /** Since the last `compact`. */
  versions: { sum: string; changedAt: number }[];
  wasDeleted: boolean;
}

export type HistoryLookup = (id: string) => History;

/** Reads the log at the first question, which most exports never ask. */
export function historyLookup(logPath: string | undefined, ids: readonly string[]): HistoryLookup {
  const blank = (): History => ({ versions: [], wasDeleted: false });
  const read = (): Map<string, History> => {
    const histories = new Map(ids.map((id) => [id, blank()]));
    if (logPath === undefined) return histories;
    withEntries(logPath, (entries) => {
      for (const entry of entries) {
        const history = entry.op === 'other' ? undefined : histories.get(entry.id);
        if (!history) continue;
        if (entry.op !== 'put') history.wasDeleted = true;
        else history.versions.push({ sum: sumOf(String(entry.record.text)), changedAt: changedAt(entry.record) });
      }
    });
    return histories;
  };
  let histories: Map<string, History> | undefined;
  return (id) => {
    histories ??= read();
    return histories.get(id) ?? blank();
  };
}
