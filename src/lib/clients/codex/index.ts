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

export const codex: Client = {
  id: 'codex',
  name: 'Codex',
  handshake: /codex/i,
  costs: { defersSchemas: () => true },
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
