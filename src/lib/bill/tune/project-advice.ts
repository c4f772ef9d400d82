// Advice that depends on what a project holds today.
import path from 'node:path';
import { standingOf } from '../../accounting/prices/requests.js';
import { inventoryOf } from '../../audit/standing/items.js';
import { grouped, sum } from '../../base/values.js';
import type { LoadedFile, Site } from '../../clients/client.js';
import { clientsWith } from '../../clients/registry.js';
import { siteOf } from '../../clients/site.js';
import { CacheFile } from '../../conversations/cache-file.js';
import type { Conversation } from '../../conversations/conversation.js';
import { dayOf } from '../../conversations/days.js';
import type { Recorder } from '../../conversations/sessions.js';
import { statOrNothing } from '../../disk/files.js';
import { isInside, portablePath } from '../../disk/paths.js';
import { plural, shellWord } from '../../text/display.js';
import { dollars } from '../../text/figures.js';
import { hashText } from '../../text/fingerprint.js';
import { countTokens } from '../../text/tokens.js';
import { readSlimmed } from '../../topics/slimmed.js';
import { findUnused } from '../unload/unused.js';
import type { Session } from './outline.js';
import type { TuneChange } from './report.js';
import { type Finding, type Scale, savingOf } from './settings.js';
import { latestOf, replayedSaving } from './slim-advice.js';

interface Scope extends Scale {
  since?: string;
  /** The folder that all the sessions are taken to be of. */
  project?: string;
}

type Proposal = Pick<TuneChange, 'id' | 'message' | 'command'> & { usd: number };

interface Findings {
  changes: Proposal[];
  notes: string[];
}

/** One client's work in the project. */
interface Use {
  client: Recorder;
  conversations: Conversation[];
  files: LoadedFile[];
  /** What one more token in each of its requests would have cost. */
  usdPerToken: number;
}

/** Either piece of advice takes longer than all else in a second run, so it is kept for the day. */
function kept<Value>(site: Site, subject: string, inputs: unknown, work: () => Value): Value {
  const key = hashText(JSON.stringify([dayOf(Date.now()), inputs]));
  const cache = new CacheFile<{ key: string; value: Value }>(site, `${subject} ${site.cwd}`);
  const known = cache.read();
  if (known?.key === key) return known.value;
  const value = work();
  cache.write({ key, value });
  return value;
}

function slimFindings(
  uses: readonly Use[],
  site: Site,
  isHere: boolean,
  { floorUsd, isOneOfMany }: { floorUsd: number; isOneOfMany: boolean },
): Findings {
  const root = site.gitRoot ?? site.cwd;
  const loaded = uses.flatMap(({ files, usdPerToken }) =>
    files
      .filter(({ load, source }) => load === 'start' && isInside(root, source.realPath))
      .map((file) => ({ file: file.source.realPath, wholeUsd: countTokens(file.sentText()) * usdPerToken })),
  );
  // Two clients may load one file, and then slimming it saves in both.
  const [costliest] = [...grouped(loaded, ({ file }) => file)]
    .filter(([file]) => !readSlimmed(file, root))
    .map(([file, loads]) => ({ file, wholeUsd: sum(loads, ({ wholeUsd }) => wholeUsd) }))
    .sort((a, b) => b.wholeUsd - a.wholeUsd);
  if (!costliest) return { changes: [], notes: [] };
  const { file, wholeUsd } = costliest;
  const name = `${portablePath(root, file)}${isOneOfMany ? ` in ${path.basename(root)}` : ''}`;
  const only = (note: string): Findings => ({ changes: [], notes: [note] });
  if (wholeUsd < floorUsd)
    return only(`Slimming ${name} would save little: all of it cost about ${dollars(wholeUsd)}.`);

  const conversations = uses.flatMap((use) => use.conversations);
  const inputs = [file, uses.map(({ files }) => files.map(({ source }) => source.text)), conversations.length];
  const tokens = kept(site, 'slim', inputs, () => replayedSaving(file, site, latestOf(conversations)));
  if (tokens === undefined) return only(`Slimming would leave ${name} as it is. "thrift slim" says why.`);
  const usd = tokens * sum(uses, ({ usdPerToken }) => usdPerToken);
  if (usd < floorUsd)
    return only(`Slimming ${name} would have saved ${usd > 0 ? `about ${dollars(usd)}` : 'nothing'}.`);
  const message = `Slim ${name}: about ${plural(Math.round(tokens), 'token')} fewer a request, after the topics that your latest sessions would have brought back.`;
  const command = `thrift slim ${shellWord(isHere ? portablePath(site.cwd, file) : file)}`;
  return { changes: [{ id: 'slim', message, usd, command }], notes: [] };
}

function unloadChange(uses: readonly Use[], site: Site, isHere: boolean): Proposal {
  const all = uses.map(({ client, conversations, files, usdPerToken }) => {
    const inventory = inventoryOf(site, client);
    const inputs = [conversations.length, inventory, files.map(({ source }) => source)];
    const { count, tokens } = kept(site, `unload ${client.id}`, inputs, () => {
      const { candidates, savingOf } = findUnused(site, { client, files, inventory }, conversations);
      return { count: candidates.length, tokens: candidates.length > 0 ? savingOf(candidates) : 0 };
    });
    return { count, usd: tokens * usdPerToken };
  });
  const unused = plural(
    sum(all, ({ count }) => count),
    'skill, agent, server or plugin',
    'skills, agents, servers or plugins',
  );
  return {
    id: 'unload',
    message: `Switch off ${unused} that no recent session${isHere ? '' : ` in ${path.basename(site.cwd)}`} used.`,
    usd: sum(all, ({ usd }) => usd),
    command: isHere ? 'thrift unload' : `thrift unload --path ${shellWord(site.cwd)}`,
  };
}

/** For the costliest project. */
export function projectChanges(
  all: readonly Session[],
  here: Site,
  scope: Scope,
): { findings: Finding[]; notes: string[] } {
  const billed = all.filter(({ outline }) => outline.usd > 0);
  const usdOf = (own: readonly Session[]): number => sum(own, ({ outline }) => outline.usd);
  const projects = [...grouped(billed, ({ conversation }) => scope.project ?? conversation.project ?? '')];
  const [costliest] = projects.sort(([, a], [, b]) => usdOf(b) - usdOf(a));
  if (!costliest) return { findings: [], notes: [] };
  const [project, sessions] = costliest;
  const isOneOfMany = projects.length > 1;
  if (!statOrNothing(project)?.isDirectory()) {
    const folder = isOneOfMany ? "the costliest project's folder" : "the project's folder";
    return { findings: [], notes: [`What slimming or unloading would save is not measured: ${folder} is gone.`] };
  }
  if (scope.floorUsd === Infinity) return { findings: [], notes: [] };
  const isHere = project === here.mainRoot || (!here.mainRoot && isInside(project, here.cwd));
  const site = isHere ? here : siteOf({ cwd: project, env: here.env });
  const uses = clientsWith('history').flatMap((client): Use[] => {
    const conversations = sessions.map(({ conversation }) => conversation).filter((it) => it.client === client.id);
    const days = conversations.flatMap(standingOf).filter(({ day }) => day >= (scope.since ?? ''));
    const usdPerToken = sum(days, (row) => row.usdPerToken);
    return usdPerToken > 0 ? [{ client, conversations, usdPerToken, files: client.instructions.load(site).files }] : [];
  });
  const { changes, notes } = slimFindings(uses, site, isHere, { floorUsd: scope.floorUsd, isOneOfMany });
  const client = uses.toSorted((a, b) => b.usdPerToken - a.usdPerToken)[0]?.client.id ?? '';
  const findings = [...changes, unloadChange(uses, site, isHere)]
    .filter(({ usd }) => usd > 0)
    .map(({ usd, ...change }) => ({
      change: { ...change, client, project, remarks: [], ...savingOf({ low: usd, high: usd }, scope.totalUsd) },
      isListed: usd >= scope.floorUsd,
    }));
  return { findings, notes };
}
