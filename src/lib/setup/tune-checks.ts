// Whether what `thrift tune` set has its effect here.
import { stands, tunedIn } from '../bill/tune/apply.js';
import { compactsWords, overridesOf } from '../bill/tune/overrides.js';
import type { AppliedSetting } from '../bill/tune/report.js';
import type { Place } from '../clients/client.js';
import { clientsWith } from '../clients/registry.js';
import { siteOf } from '../clients/site.js';
import { type Finding, ok, splitAdvice, warning } from './check.js';
import { wiredClients } from './wiring-checks.js';

const REMOVE = 'Remove that, or run "thrift tune --undo".';

export function checkTuning(place: Place): Finding[] {
  const site = siteOf(place);
  const entries = tunedIn(site).filter((entry) => stands(site, entry));
  const findings = clientsWith('tuning').flatMap((client) => {
    const own = entries.filter((entry) => entry.client === client.id);
    const overrides = own.flatMap(({ value }) => overridesOf(client, site, value));
    if (overrides.length > 0) return overrides.map((override) => warning(override, REMOVE));
    const { value, setBy } = client.tuning.compaction.inForce(site);
    return setBy && value ? ok(`${client.name} ${compactsWords(value)}, as set by ${setBy}.`) : [];
  });
  const ignored = entries.length > 0 ? [...site.disk.warnings].map(splitAdvice) : [];
  return [...findings, ...ignored.map(([cause, fix = REMOVE]) => warning(cause, fix))];
}

/** Whole sentences on what stands in the way of settings that were just made. */
export function warningsAfter(applied: readonly AppliedSetting[], place: Place): string[] {
  if (applied.length === 0) return [];
  const site = siteOf(place);
  const wired = wiredClients(site);
  const hindrances = clientsWith('tuning').flatMap((client) => {
    const own = applied.filter((setting) => setting.client === client.id);
    const isWired = wired.some(({ id }) => id === client.id);
    const lost = [
      own.some(({ id }) => id === 'compaction') && 'what you said is not brought back after a compaction',
      own.some(({ id }) => id === 'pause') && 'no prompt is held',
    ].filter(Boolean);
    const unwired = `Thrift's hooks are not wired in ${client.name}, so ${lost.join(' and ')}. Run "thrift init --client ${client.id}".`;
    return [
      ...own.flatMap(({ value }) => overridesOf(client, site, value)).map((override) => `${override} ${REMOVE}`),
      ...(isWired || lost.length === 0 ? [] : [unwired]),
    ];
  });
  return [...site.disk.warnings, ...hindrances];
}
