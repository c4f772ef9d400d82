// Sets the chosen changes in the user's own settings, and takes them back.
import { readTuned, type SettingId, TUNED_VERSION, type TunedEntry, tunedFile } from '../../accounting/tuned.js';
import type { ClientId, Site } from '../../clients/client.js';
import { findClient } from '../../clients/registry.js';
import { isInForce, type Switch } from '../../clients/switch.js';
import { editEntries } from '../../disk/entries-file.js';
import { statOrNothing } from '../../disk/files.js';
import { resolvePaths } from '../../disk/paths.js';
import { Drafts } from '../drafts.js';
import type { AppliedSetting, TuneChange, TuneReport } from './report.js';

type Setting = TuneChange & { id: SettingId };

export const isSetting = (change: TuneChange): change is Setting => change.id !== 'slim' && change.id !== 'unload';

const homeOf = (site: Site): string => resolvePaths({}, site.env).home;

export const tunedIn = (site: Site): TunedEntry[] => readTuned(homeOf(site));

const briefly = ({ id, client, value, edits }: TunedEntry): AppliedSetting => ({
  id,
  client,
  value,
  file: edits[0]?.switch.file ?? null,
});

/** False once the user has changed the value, which is then theirs. */
export const stands = (site: Site, { edits: [main] }: TunedEntry): boolean =>
  !main || isInForce(site.disk, main.switch);

export function switchesFor(
  site: Site,
  change: Pick<TuneChange, 'client' | 'compactAtTokens' | 'cacheLifetime'>,
): Switch[] {
  const tuning = findClient(change.client)?.tuning;
  if (change.compactAtTokens) return tuning?.compaction.switches(site, change.compactAtTokens) ?? [];
  return (change.cacheLifetime && tuning?.cache?.switches(site, change.cacheLifetime)) || [];
}

/** The settings files as they would be without these entries. */
export function draftsWithout(site: Site, entries: readonly TunedEntry[]): Drafts {
  const drafts = new Drafts(site.disk);
  for (const edit of entries.flatMap(({ edits }) => edits).reverse()) drafts.takeBack(edit.switch, edit.reversal);
  return drafts;
}

/** A setting that Thrift made earlier is taken back first, so that one undo leads to the user's own. */
export function applySettings(site: Site, changes: readonly Setting[], now: number): AppliedSetting[] {
  if (changes.length === 0) return [];
  return editEntries(tunedFile(homeOf(site)), TUNED_VERSION, (save) => {
    const earlier = tunedIn(site);
    const isReplaced = (entry: TunedEntry): boolean =>
      changes.some(({ id, client }) => id === entry.id && client === entry.client);
    const drafts = draftsWithout(site, earlier.filter(isReplaced));
    const added = changes.map((change): TunedEntry => {
      const { id, client } = change;
      const value = change.compactAtTokens ?? change.cacheLifetime ?? true;
      const same = earlier.find((entry) => entry.id === id && entry.client === client && entry.value === value);
      const switches = switchesFor(drafts.preview(site), change);
      const file = switches[0]?.file;
      const wasMade = earlier.some((entry) => entry.isNewFile && briefly(entry).file === file);
      return {
        id,
        client,
        at: same && stands(site, same) ? same.at : now,
        value,
        edits: switches.map((one) => ({ switch: one, reversal: drafts.set(one) })),
        isNewFile: file !== undefined && (wasMade || !statOrNothing(file)),
      };
    });
    // The record comes first: a setting that it lacks could not be undone.
    save([...earlier.filter((entry) => !isReplaced(entry)), ...added]);
    try {
      drafts.save();
    } catch (error) {
      const isMade = (entry: TunedEntry): boolean =>
        entry.edits.length > 0 && stands({ ...site, disk: site.disk.fresh() }, entry);
      const made = added.filter(isMade);
      const kept = earlier.filter(
        (entry) => !made.some(({ id, client }) => id === entry.id && client === entry.client),
      );
      save([...kept, ...made]);
      throw error;
    }
    return added.map(briefly);
  });
}

export interface UndoOptions {
  client?: ClientId;
  /** Empty for all. */
  only: readonly SettingId[];
}

export function undoSettings(site: Site, { client, only }: UndoOptions): Pick<TuneReport, 'restored' | 'left'> {
  const isWanted = (entry: TunedEntry): boolean =>
    entry.client === (client ?? entry.client) && (only.length === 0 || only.includes(entry.id));
  if (!tunedIn(site).some(isWanted)) return { restored: [], left: [] };
  return editEntries(tunedFile(homeOf(site)), TUNED_VERSION, (save) => {
    const entries = tunedIn(site);
    const wanted = entries.filter(isWanted);
    const restored = wanted.filter((entry) => stands(site, entry));
    const made = wanted.flatMap((entry) => (entry.isNewFile && briefly(entry).file) || []);
    draftsWithout(site, wanted).save(made);
    save(entries.filter((entry) => !isWanted(entry)));
    return { restored: restored.map(briefly), left: wanted.filter((entry) => !restored.includes(entry)).map(briefly) };
  });
}
