import type { Client } from '../client.js';
import { hooks } from './hooks.js';
import { instructions } from './instructions.js';
import { setup } from './setup.js';
import { standing } from './standing.js';

export const copilotCli: Client = {
  id: 'copilot-cli',
  name: 'Copilot CLI',
  handshake: /copilot-cli/i,
  isCaller: (_payload, env) => !!env.COPILOT_CLI,
  instructions,
  standing,
  hooks,
  setup,
};
