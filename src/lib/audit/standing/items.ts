// Counts all that stands in one client's requests, besides the client's own prompt and tools.
import { sum } from '../../base/values.js';
import type { Client, Inventory, LoadedFile, Site } from '../../clients/client.js';
import type { Declared, McpServer, ServerOffer } from '../../clients/standing-format.js';
import { isInside } from '../../disk/paths.js';
import { countTokens } from '../../text/tokens.js';
import { reportedPath } from '../names.js';
import type { StandingItem } from '../report.js';

/** What a server sent in a past session. */
export interface RecordedServer {
  tokens: number;
  hasInstructions: boolean;
}

/** What no file tells. */
export interface Observed {
  offerOf?(server: McpServer): ServerOffer | undefined;
  recordOf?(server: McpServer): RecordedServer | undefined;
  /** The tokens that a hook printed. Hooks whose output cannot be told apart share one figure. */
  hookOutputs?(hooks: readonly Declared[]): { hooks: Declared[]; tokens: number | null }[];
}

export interface Load {
  client: Client;
  files: readonly LoadedFile[];
  inventory: Inventory;
}

type Figure = Pick<StandingItem, 'tokens' | 'source' | 'isPartial' | 'lost'>;

const UNKNOWN: Figure = { tokens: null, source: 'unknown' };

export function inventoryOf(site: Site, { standing }: Client): Inventory {
  return standing?.inventory(site) ?? { definitions: [], servers: [], hooks: [], plugins: [] };
}

export const totalOf = (items: readonly Pick<StandingItem, 'tokens'>[]): number => sum(items, (it) => it.tokens ?? 0);

function serverFigure(
  site: Site,
  { standing }: Client,
  server: McpServer,
  observed: Observed,
): { figure: Figure; hasInstructions: boolean } {
  const offer = observed.offerOf?.(server);
  const text = offer && standing?.serverText?.(site, server, offer);
  if (text) {
    const tokens = countTokens([text.instructions, ...text.tools].filter(Boolean).join('\n'));
    return { figure: { tokens, source: 'probe' }, hasInstructions: text.instructions !== '' };
  }
  const record = observed.recordOf?.(server);
  if (!record) return { figure: UNKNOWN, hasInstructions: false };
  const figure: Figure = { tokens: record.tokens, source: 'transcript', isPartial: standing?.recordsNoTools };
  return { figure, hasInstructions: record.hasInstructions };
}

export function standingItems(
  site: Site,
  { client, files: loaded, inventory }: Load,
  observed: Observed = {},
  tokensOf: (text: string) => number = countTokens,
): StandingItem[] {
  const { standing } = client;
  const { definitions, otherFiles = [] } = inventory;
  const itemOf = (kind: StandingItem['kind'], { name, path, plugin }: Declared, figure: Figure): StandingItem => {
    const owner = plugin ? 'plugin' : isInside(site.gitRoot ?? site.cwd, path) ? 'project' : 'user';
    return { kind, name, owner, plugin, path: reportedPath(site, path), ...figure };
  };

  const files: (LoadedFile & { plugin?: string })[] = [...loaded, ...otherFiles].filter((it) => it.load === 'start');
  const servers = inventory.servers.map((server) => ({ server, ...serverFigure(site, client, server, observed) }));
  const outputs =
    observed.hookOutputs?.(inventory.hooks) ?? inventory.hooks.map((hook) => ({ hooks: [hook], tokens: null }));
  const hasServerInstructions = servers.some(({ hasInstructions }) => hasInstructions);
  const shared = standing?.sharedTokens?.(site, { files, definitions, hasServerInstructions }) ?? 0;
  const wrapper: StandingItem = {
    kind: 'wrapper',
    name: client.name,
    owner: 'client',
    tokens: shared,
    source: 'files',
  };

  return [
    ...files.map((file) => {
      const declared = { name: reportedPath(site, file.source.path), path: file.source.path, plugin: file.plugin };
      const tokens = tokensOf(file.sentText()) + tokensOf(standing?.fileFrame?.(file) ?? '');
      return itemOf('instructions', declared, { tokens, source: 'files' });
    }),
    ...definitions.map((definition) => {
      const { kind, listing, lost } = definition;
      return itemOf(kind, definition, { tokens: listing ? tokensOf(`${listing}\n`) : 0, source: 'files', lost });
    }),
    ...servers.map(({ server, figure }) => itemOf('mcp', server, figure)),
    ...outputs.flatMap(({ hooks: [first, ...others], tokens }) => {
      if (!first) return [];
      const name = [first, ...others].map((hook) => hook.name).join('; ');
      const plugin = others.every((hook) => hook.plugin === first.plugin) ? first.plugin : undefined;
      return itemOf('hook', { ...first, name, plugin }, tokens === null ? UNKNOWN : { tokens, source: 'transcript' });
    }),
    ...(shared > 0 ? [wrapper] : []),
  ];
}
