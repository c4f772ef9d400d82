import type { Client } from '../client.js';
import { history } from './history.js';
import { hooks } from './hooks.js';
import { instructions } from './instructions.js';
import { oneShot } from './one-shot.js';
import { said } from './said.js';
import { setup } from './setup.js';
import { standing } from './standing.js';
import { transcript } from './transcript.js';
import { tuning } from './tuning.js';

export const gemini: Client = {
  id: 'gemini',
  name: 'Gemini CLI',
  handshake: /gemini/i,
  // It gives every tool a parameter of its own, `wait_for_previous`.
  costs: { addedTokensPerSchema: 54 },
  instructions,
  standing,
  hooks,
  transcript,
  history,
  said,
  setup,
  tuning,
  oneShot,
};
