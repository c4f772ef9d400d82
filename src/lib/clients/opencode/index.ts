import type { Client } from '../client.js';
import { hooks } from './hooks.js';
import { instructions } from './instructions.js';
import { setup } from './setup.js';
import { standing } from './standing.js';

export const opencode: Client = {
  id: 'opencode',
  name: 'OpenCode',
  handshake: /opencode/i,
  instructions,
  standing,
  hooks,
  setup,
};
