import type { Hook } from '@oclif/core';
import { closest } from 'fastest-levenshtein';

/** oclif's not-found plugin makes its suggestion only as a question in a terminal. Agents and scripts have none. */
const suggest: Hook.CommandNotFound = async ({ config, id }) => {
  if (process.stdin.isTTY) return;
  const typed = id.split(':').slice(0, config.findTopic(id.split(':')[0] as string) ? 2 : 1);
  process.stderr.write(`Did you mean "thrift ${closest(typed.join(':'), config.commandIDs).replaceAll(':', ' ')}"?\n`);
};

export default suggest;
