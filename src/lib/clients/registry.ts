import { claudeCode } from './claude-code/index.js';
import type { Client, ClientId, ClientWith } from './client.js';
import { cline } from './cline/index.js';
import { codex } from './codex/index.js';
import { copilot } from './copilot/index.js';
import { copilotCli } from './copilot-cli/index.js';
import { cursor } from './cursor/index.js';
import { gemini } from './gemini/index.js';
import { opencode } from './opencode/index.js';
import { windsurf } from './windsurf/index.js';

/** In the order in which reports list them. */
export const CLIENTS: readonly Client[] = [
  claudeCode,
  codex,
  gemini,
  cursor,
  windsurf,
  cline,
  copilot,
  copilotCli,
  opencode,
];

/** Meant wherever the user names none. It has every part. */
export const DEFAULT_CLIENT: Required<Client> = claudeCode;

export const CLIENT_IDS: readonly ClientId[] = CLIENTS.map(({ id }) => id);

export function findClient(id: ClientId | undefined): Client | undefined {
  return CLIENTS.find((client) => client.id === id);
}

export function clientsWith<Part extends keyof Client>(part: Part): ClientWith<Part>[] {
  return CLIENTS.filter((client): client is ClientWith<Part> => client[part] !== undefined);
}

/** The names of all clients' entry files, or of their rule folders. */
export function instructionNames(kind: 'entryFiles' | 'ruleFolders'): string[] {
  return [...new Set(CLIENTS.flatMap(({ instructions }) => instructions[kind] ?? []))];
}
