import type { Client } from '../client.js';
import { instructions } from './instructions.js';

export const copilot: Client = {
  id: 'copilot',
  name: 'Copilot',
  handshake: /copilot|visual studio code/i,
  isCaller: (_payload, env) => !!env.COPILOT_CLI,
  instructions,
};
