// Decides what one client carries in vain, and what of that may be switched off.

import { reportedPath } from '../../audit/names.js';
import { inventoryOf, standingItems, totalOf } from '../../audit/standing/items.js';
import { observe } from '../../audit/standing/observed.js';
import type { Offers } from '../../audit/standing/offers.js';
import type { ClientLoading } from '../../audit/survey.js';
import { ThriftError } from '../../base/errors.js';
import type { Inventory, Site } from '../../clients/client.js';
import type { Target } from '../../clients/standing-format.js';
import type { Switch } from '../../clients/switch.js';
import type { Conversation } from '../../conversations/conversation.js';
import type { Recorder } from '../../conversations/sessions.js';
import { plural } from '../../text/display.js';
import { Drafts } from '../drafts.js';
import { isCommitted } from './git-files.js';
import { isNamedIn } from './mentions.js';
import { RecentUse } from './recent-use.js';

export const DEFAULT_MIN_SESSIONS = 10;

export interface Candidate extends Target {
  tokens: number | null;
  switch: Switch;
}

export interface Unused {
  client: Recorder;
  sessions: number;
  /** Whether there is anything that could be unloaded, used or not. */
  hasTargets: boolean;
  candidates: Candidate[];
  spared: (Target & { tokens: number | null; reason: string })[];
  /** How much smaller each request is without these. */
  savingOf(chosen: readonly Candidate[]): number;
}

const THRIFT = /(^|:)thrift(-memory)?(@|$)/;

function targetsOf({ definitions, servers, plugins }: Inventory): Target[] {
  const as =
    (kind: Target['kind']) =>
    (it: Omit<Target, 'kind'>): Target => ({ kind, name: it.name, path: it.path, plugin: it.plugin });
  return [...definitions.map((it) => as(it.kind)(it)), ...servers.map(as('mcp')), ...plugins.map(as('plugin'))].filter(
    ({ name, plugin }) => !THRIFT.test(plugin ?? name),
  );
}

const isSame = (a: Target, b: Target): boolean => a.kind === b.kind && a.name === b.name && a.path === b.path;

export function findUnused(
  site: Site,
  loading: Pick<ClientLoading, 'files' | 'inventory'> & { client: Recorder },
  conversations: readonly Conversation[],
  { minSessions = DEFAULT_MIN_SESSIONS, offers }: { minSessions?: number; offers?: Offers } = {},
): Unused {
  const { client, inventory } = loading;
  const targets = targetsOf(inventory);
  const use = new RecentUse(client, targets.length > 0 ? conversations : [], minSessions);
  const observed = observe(site, client, offers);
  const items = standingItems(site, loading, observed);
  const instructions = loading.files.map(({ source }) => source.text).join('\n');
  const committed = new Map<string, boolean>();

  const partsOf = (target: Target): Target[] =>
    target.kind === 'plugin' ? targets.filter(({ plugin }) => plugin === target.name) : [target];

  const tokensOf = ({ kind, name, path }: Target): number | null => {
    const own = items.filter((item) =>
      kind === 'plugin'
        ? item.plugin === name
        : item.kind === kind && item.name === name && item.path === reportedPath(site, path),
    );
    return own.every(({ tokens }) => tokens === null) ? null : totalOf(own);
  };

  const ownObjectionTo = (target: Target): string | undefined => {
    const parts = partsOf(target);
    if (
      inventory.plugins.some(({ name, actsUnasked }) => actsUnasked && target.kind === 'plugin' && name === target.name)
    )
      return 'it also has hooks or other parts whose use no transcript shows';
    if (Math.max(...parts.map((part) => use.sessionsOffered(part))) < minSessions)
      return `it is new: fewer than ${plural(minSessions, 'session')} are known to have had it`;
    if (parts.some((part) => isNamedIn(instructions, part))) return 'an instruction file names it';
    if (parts.some(({ name }) => inventory.reliedOn?.includes(name))) return 'a hook, agent or setting relies on it';
    return undefined;
  };

  const isIdle = (target: Target): boolean =>
    use.sessions.length >= minSessions && partsOf(target).length > 0 && !partsOf(target).some((it) => use.isUsed(it));

  // What stays may call what it names, which then stays too.
  const namedBy = new Map<Target, string>();
  const idle = targets.filter((target) => target.kind !== 'plugin' && isIdle(target));
  const going = new Set(idle.filter((target) => !ownObjectionTo(target)).map(({ path }) => path));
  const callers =
    idle.length > 0 ? [...inventory.definitions.map(({ path }) => path), ...(inventory.promptFiles?.() ?? [])] : [];
  const staying = new Set(callers.filter((file) => !going.has(file)));
  for (const file of staying) {
    const text = site.disk.read(file)?.text ?? '';
    for (const target of idle.filter((it) => it.path !== file && !namedBy.has(it) && isNamedIn(text, it))) {
      namedBy.set(target, file);
      if (target.kind !== 'mcp') staying.add(target.path);
    }
  }

  function objectionTo(target: Target): string | undefined {
    const [caller] = partsOf(target).flatMap((part) => namedBy.get(part) ?? []);
    return ownObjectionTo(target) ?? (caller && `${reportedPath(site, caller)} names it, and stays on`);
  }

  const drafts = new Drafts(site.disk);
  const switchOrReason = (target: Target): Switch | string => {
    const change = objectionTo(target) ?? client.standing?.switchFor?.(site, target) ?? 'it has no switch';
    if (typeof change === 'string') return change;
    if (!committed.has(change.file)) committed.set(change.file, isCommitted(site, change.file));
    if (committed.get(change.file))
      return `its switch would go in ${reportedPath(site, change.file)}, which is committed`;
    try {
      drafts.set(change);
      return change;
    } catch (error) {
      if (!(error instanceof ThriftError)) throw error;
      site.disk.warnings.add(error.message);
      const fault =
        error.code === 'unsafe_link' ? 'is behind a link that leads out of the project' : 'cannot be edited';
      return `${reportedPath(site, change.file)} ${fault}`;
    }
  };

  const judge = (some: Target[]): { target: Target; verdict: Switch | string }[] =>
    some.filter(isIdle).map((target) => ({ target, verdict: switchOrReason(target) }));
  // A plugin that nothing used goes or stays as a whole.
  const plugins = judge(targets.filter(({ kind }) => kind === 'plugin'));
  const others = targets.filter(
    ({ kind, plugin }) => kind !== 'plugin' && !plugins.some((it) => it.target.name === plugin),
  );
  const verdicts = [...plugins, ...judge(others)];

  const remaining = targetsOf(inventoryOf(drafts.preview(site), client));
  const result: Pick<Unused, 'candidates' | 'spared'> = { candidates: [], spared: [] };
  for (const { target, verdict } of verdicts) {
    const counted = { ...target, tokens: tokensOf(target) };
    if (typeof verdict === 'string') result.spared.push({ ...counted, reason: verdict });
    else if (remaining.some((it) => isSame(it, target)))
      result.spared.push({ ...counted, reason: 'another setting overrides its switch' });
    else result.candidates.push({ ...counted, switch: verdict });
  }

  const savingOf = (chosen: readonly Candidate[]): number => {
    const trial = new Drafts(site.disk);
    for (const candidate of chosen) trial.set(candidate.switch);
    const after = { ...loading, inventory: inventoryOf(trial.preview(site), client) };
    return Math.max(0, totalOf(items) - totalOf(standingItems(site, after, observed)));
  };
  return { client, sessions: use.sessions.length, hasTargets: targets.length > 0, ...result, savingOf };
}
