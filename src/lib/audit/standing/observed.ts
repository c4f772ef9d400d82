// What servers and hooks put in a request: as the servers answered just now, or as recent sessions recorded it.
import { fileError } from '../../base/errors.js';
import { sum } from '../../base/values.js';
import type { Client, Site } from '../../clients/client.js';
import { type ListingEvent, nameKey } from '../../clients/contents-format.js';
import type { Declared } from '../../clients/standing-format.js';
import { projectSessions, type Recorder, readTranscript, type Session } from '../../conversations/sessions.js';
import { statOrNothing } from '../../disk/files.js';
import { countTokens } from '../../text/tokens.js';
import type { Observed } from './items.js';
import { addressKey, type Offers } from './offers.js';

interface Opening {
  at: number;
  listings: ListingEvent[];
  outputs: { command?: string; text: string }[];
}

const MAX_SESSIONS = 5;
/** A slow server joins after the first request. */
const OPENING_REQUESTS = 3;

export const hasHistory = (client: Client): client is Recorder => client.history !== undefined;

function readOpening(site: Site, client: Recorder, { at, files: [file] }: Session): Opening[] {
  if (!file || file.agentType) return [];
  const opening: Opening = { at, listings: [], outputs: [] };
  let requests = 0;
  try {
    for (const event of readTranscript(client, file)) {
      if (event.kind === 'compaction' || (event.kind === 'usage' && ++requests === OPENING_REQUESTS)) break;
      if (event.kind === 'listing' && event.of.startsWith('mcp') && !event.isOnDemand) opening.listings.push(event);
      if (event.kind === 'hook-output' && event.moment === 'start' && requests === 0) opening.outputs.push(event);
    }
  } catch (error) {
    site.disk.warnings.add(fileError('read', file.path, error).message);
  }
  return requests > 0 ? [opening] : [];
}

const tokensIn = (parts: readonly { text: string }[]): number =>
  sum(new Set(parts.map(({ text }) => text)), (text) => countTokens(`${text}\n`));

function hookOutputs(
  hooks: readonly Declared[],
  openings: readonly Opening[],
): { hooks: Declared[]; tokens: number | null }[] {
  const printedBy = ({ name }: Declared): Opening['outputs'] | undefined =>
    openings.map(({ outputs }) => outputs.filter(({ command }) => command === name)).find((own) => own.length > 0);
  // Two plugins may have the same command line, and then their output counts once.
  const groups = [...new Set(hooks.map(({ name }) => name))].map((name) => hooks.filter((hook) => hook.name === name));
  const named = groups.flatMap((group) => {
    const own = group[0] && printedBy(group[0]);
    return own ? [{ hooks: group, tokens: tokensIn(own) }] : [];
  });
  const rest = hooks.filter((hook) => !printedBy(hook));
  const [latest] = openings;
  const nameless = latest?.outputs.filter(({ command }) => command === undefined) ?? [];
  if (nameless.length > 0) return [...named, { hooks: rest, tokens: tokensIn(nameless) }];
  // A hook that is older than the last session had its turn, and printed nothing.
  const hasRun = ({ path }: Declared): boolean => (statOrNothing(path)?.mtimeMs ?? 0) < (latest?.at ?? 0);
  return [...named, ...rest.map((hook) => ({ hooks: [hook], tokens: hasRun(hook) ? 0 : null }))];
}

/** Transcripts are opened only if a server or hook is asked about. */
export function observe(site: Site, client: Client, offers?: Offers, sessions?: readonly Session[]): Observed {
  let read: Opening[] | undefined;
  const openings = (): Opening[] => {
    read ??= hasHistory(client)
      ? (sessions ?? projectSessions(client, site))
          .slice(0, MAX_SESSIONS)
          .flatMap((it) => readOpening(site, client, it))
      : [];
    return read;
  };
  return {
    offerOf: (server) => offers?.get(addressKey(server)),
    recordOf(server) {
      const own = openings()
        .map(({ listings }) => listings.filter(({ name }) => nameKey(name) === nameKey(server.name)))
        .find((listings) => listings.length > 0);
      return own && { tokens: tokensIn(own), hasInstructions: own.some(({ of }) => of === 'mcp-instructions') };
    },
    hookOutputs: (hooks) => (hooks.length > 0 ? hookOutputs(hooks, openings()) : []),
  };
}
