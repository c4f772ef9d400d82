import type { Client } from '../client.js';
import { instructions } from './instructions.js';

export const windsurf: Client = {
  id: 'windsurf',
  name: 'Windsurf',
  handshake: /windsurf|codeium/i,
  instructions,
};
