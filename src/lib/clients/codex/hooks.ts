import { type Hooks, readCommonInput, writeCommonReply } from '../hook-format.js';

export const hooks: Hooks = { read: readCommonInput, write: writeCommonReply, countsBytes: true };
