import type { ClientId, Place } from '../../clients/client.js';
import { clientsWith } from '../../clients/registry.js';
import { siteOf } from '../../clients/site.js';
import { projectFolders } from '../../conversations/sessions.js';
import { adviceFor } from './advice.js';
import type { UsageReport } from './report.js';
import { findTranscripts, type TallyOptions, tallyTranscripts } from './tallies.js';
import { totalsOf } from './totals.js';

export interface UsageOptions extends Place, Pick<TallyOptions, 'onProgress'> {
  /** Every project, and not only the one at `cwd`. */
  all?: boolean;
  /** The first local day that counts, as `2026-12-01`. */
  since?: string;
  client?: ClientId;
}

const NO_PROJECT = 'unknown';
const LIST_PRICES = 'Money is at API list prices. A subscription is not billed by the token.';

/** Where the money went, from the clients' own transcripts. It writes only its cache, and sends nothing. */
export function readUsage({ all, since, client, onProgress, ...place }: UsageOptions): UsageReport {
  const site = siteOf(place);
  const folders = all ? undefined : projectFolders(site);
  const clients = clientsWith('history').filter(({ id }) => id === (client ?? id));
  const found = findTranscripts(clients, site, folders);

  const here = site.mainRoot ?? site.cwd;
  const roots = new Map<string, string>();
  const projectOf = (folder: string | undefined): string => {
    if (!all || !folder) return all ? NO_PROJECT : here;
    const root = roots.get(folder) ?? siteOf({ ...place, cwd: folder }).mainRoot ?? folder;
    roots.set(folder, root);
    return root;
  };
  const whole = tallyTranscripts(found, site, { folders, onProgress, cacheName: 'whole' });
  const tallies = whole.map((tally) => ({
    ...tally,
    project: projectOf(tally.startFolder),
    rows: since ? tally.rows.filter(({ day }) => day >= since) : tally.rows,
  }));

  const reachesBack = whole.some(({ rows }) => rows.some(({ day }) => since && day < since));
  const totals = totalsOf(tallies, reachesBack ? since : undefined);
  const { advice, notes } = adviceFor(tallies, totals, site);
  return {
    project: all ? null : here,
    since: since ?? null,
    ...totals,
    advice,
    notes: [...notes, LIST_PRICES],
    warnings: [...site.disk.warnings],
  };
}
