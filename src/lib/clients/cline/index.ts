import type { Client } from '../client.js';
import { instructions } from './instructions.js';

export const cline: Client = {
  id: 'cline',
  name: 'Cline',
  handshake: /cline/i,
  instructions,
};
