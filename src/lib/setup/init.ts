import fs from 'node:fs';
import { fileError } from '../base/errors.js';
import type { ClientId, ConfigFiles, EnabledPlugin, Place, Setup, Site } from '../clients/client.js';
import { clientsWith, DEFAULT_CLIENT } from '../clients/registry.js';
import { siteOf } from '../clients/site.js';
import { readTextFile, writeAtomically } from '../disk/files.js';
import { JsonDocument, requireLinkTarget } from '../disk/json-document.js';
import { TomlDocument } from '../disk/toml-document.js';
import { decodeExactly, encodeText, PLAIN_FORM } from '../text/encoding.js';
import { reconcileHooks } from './hook-edits.js';
import type { HookForm } from './hook-forms.js';
import { installedClients, namesOf, type SetupClient } from './installed.js';
import { reconcileScript } from './script-edits.js';
import { reconcileJsonServer, reconcileTomlServer } from './server-edits.js';
import { type Edit, type Outcome, readWiring, SERVER_NAME, thriftBin, type Wiring } from './wiring.js';

/** `.claude.json` holds history too, and grows to many megabytes. */
const MAX_CONFIG_BYTES = 128 * 1024 * 1024;

export interface InitRequest extends Place {
  /** Default: those found on this machine. */
  clients?: readonly ClientId[];
  undo?: boolean;
  /** Start a process for every hook, also where the MCP server could answer it. */
  processHooks?: boolean;
}

export interface FilePlan {
  path: string;
  edits: Edit[];
  /** Entries that run Thrift but were written by hand or for 0.0.7. They stay, and ours are not added beside them. */
  foreign: string[];
}

export interface ClientPlan {
  id: ClientId;
  name: string;
  files: FilePlan[];
  notes: string[];
}

export interface InitPlan {
  /** What the wiring runs with `node`. */
  bin: string;
  clients: ClientPlan[];
}

interface Draft extends FilePlan {
  content: Buffer;
  isEmpty: boolean;
}

type Target = ConfigFiles & Pick<Setup, 'serversKey' | 'takesTrailingCommas'>;

function documentOf(path: string, text: string, target: Target): JsonDocument | TomlDocument | { text: string } {
  if (path === target.scriptFile) return { text };
  return path.endsWith('.toml')
    ? new TomlDocument(path, text)
    : new JsonDocument(path, text, target.takesTrailingCommas);
}

function draftFile(path: string, target: Target, wanted: Wiring | undefined, hookForm: HookForm): Draft {
  const bin = thriftBin();
  requireLinkTarget(path);
  const { text = '', form = PLAIN_FORM } = readTextFile(path, MAX_CONFIG_BYTES, decodeExactly) ?? {};
  const document = documentOf(path, text, target);
  const outcomes: Outcome[] = [];
  if (document instanceof JsonDocument) {
    if (path === target.hooksFile) outcomes.push(reconcileHooks(document, wanted?.hooks ?? {}, bin, hookForm));
    if (path === target.serverFile)
      outcomes.push(reconcileJsonServer(document, wanted?.server, bin, target.serversKey));
  } else if (document instanceof TomlDocument) {
    outcomes.push(reconcileTomlServer(document, wanted?.server, bin));
  } else {
    outcomes.push(reconcileScript(document, wanted?.script, bin));
  }
  return {
    path,
    edits: outcomes.flatMap(({ edits }) => edits),
    foreign: [...new Set(outcomes.flatMap(({ foreign }) => foreign))],
    content: encodeText(document.text, form),
    isEmpty: /^\s*(\{\s*\})?\s*$/.test(document.text),
  };
}

function pluginNote({ id, isOld, isEverywhere, uninstallCommand }: EnabledPlugin): string {
  if (isOld) return `The ${id} plugin is that of thrift-memory 0.0.7. Run "${uninstallCommand}", then "thrift init".`;
  const provides = `The ${id} plugin already provides the hooks and the MCP server`;
  return isEverywhere
    ? `${provides}.`
    : `${provides} in this project. To set up all others, run "thrift init" outside it.`;
}

function draftClient(
  { id, name, setup }: SetupClient,
  site: Site,
  { undo, processHooks }: InitRequest,
): ClientPlan & { files: Draft[] } {
  const plugin = undo ? undefined : setup.findPlugin?.(site);
  if (plugin && (plugin.isOld || !plugin.isEverywhere)) return { id, name, files: [], notes: [pluginNote(plugin)] };

  const target = { ...setup, ...setup.configFiles(site) };
  const wanted = undo || plugin ? undefined : readWiring(id, thriftBin());
  const paths = [...new Set([target.hooksFile ?? target.scriptFile ?? target.serverFile, target.serverFile])];
  const { servedHook } = setup;
  // Hooks can call only the server that is ours.
  const isServed = servedHook && draftFile(target.serverFile, target, wanted, {}).foreign.length === 0;
  const form: HookForm = {
    ...setup.hookTable,
    served: isServed ? (event, hook) => servedHook(event, hook, SERVER_NAME) : undefined,
    isProcessOnly: processHooks,
  };
  const files = paths.map((path) => draftFile(path, target, wanted, form));
  const notes = plugin ? [pluginNote(plugin)] : [];
  if (wanted && setup.afterwards && files[0]?.edits.length) notes.push(setup.afterwards);
  return { id, name, files, notes };
}

function draftAll(request: InitRequest): (ClientPlan & { files: Draft[] })[] {
  const site = siteOf(request);
  const named = request.clients?.flatMap((name) =>
    clientsWith('setup').filter((client) => namesOf(client).includes(name)),
  );
  const found = new Set(named ?? installedClients(site));
  return (found.size > 0 ? [...found] : [DEFAULT_CLIENT]).map((client) => draftClient(client, site, request));
}

function asPlan(drafts: ClientPlan[]): InitPlan {
  const withoutContent = ({ path, edits, foreign }: FilePlan): FilePlan => ({ path, edits, foreign });
  return {
    bin: thriftBin(),
    clients: drafts.map((client) => ({ ...client, files: client.files.map(withoutContent) })),
  };
}

/** A file that held nothing but Thrift's entries goes with them, unless it is a link into someone's dotfiles. */
function save({ path, content, isEmpty }: Draft): void {
  try {
    if (isEmpty && !fs.lstatSync(path).isSymbolicLink()) fs.rmSync(path);
    else writeAtomically(path, content, 'private');
  } catch (error) {
    throw fileError('write', path, error);
  }
}

export function planInit(request: InitRequest): InitPlan {
  return asPlan(draftAll(request));
}

/** Reads the files again, since a running client rewrites its own. If any cannot be parsed, none is written. */
export function applyInit(request: InitRequest): InitPlan {
  const drafts = draftAll(request);
  for (const draft of drafts.flatMap<Draft>(({ files }) => files)) if (draft.edits.length > 0) save(draft);
  return asPlan(drafts);
}
