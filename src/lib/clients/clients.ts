import { claudeCode } from './claude-code/instructions.js';
import type { Client, ClientId } from './client.js';
import { cline } from './cline.js';
import { codex } from './codex.js';
import { copilot } from './copilot.js';
import { cursor } from './cursor.js';
import { gemini } from './gemini.js';
import { windsurf } from './windsurf.js';

export const CLIENTS: Readonly<Record<ClientId, Client>> = {
  'claude-code': claudeCode,
  codex,
  gemini,
  cursor,
  windsurf,
  cline,
  copilot,
};
