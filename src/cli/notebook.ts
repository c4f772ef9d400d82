import { Flags } from '@oclif/core';
import type { SourcePlace } from '../lib/memory/sources/discover.js';
import { DEFAULT_AGENT, type NotebookPlace } from '../lib/notebook/place.js';
import { type PathFlagValues, pathsFrom } from './flags.js';
import { workspaceFlags, workspaceFrom } from './workspace.js';

export const notebookFlags = {
  agent: Flags.string({
    summary: 'Whose notebook. "My Agent" and my-agent are the same.',
    default: DEFAULT_AGENT,
    aliases: ['agent-id'],
    helpValue: 'NAME',
  }),
  'file-root': workspaceFlags['file-root'],
  'meter-path': workspaceFlags['meter-path'],
  'control-path': workspaceFlags['control-path'],
};

export const allowSecretFlag = Flags.boolean({ summary: 'Write it although it looks like a secret.' });

/** Notebooks lie where recall looks for sources, even when recall from files is off. */
export function notebookPlaceFrom(flags: PathFlagValues & { 'file-root'?: string }): NotebookPlace {
  const { sources, now } = workspaceFrom({ ...flags, 'file-memory': true });
  return { ...(sources as SourcePlace), env: process.env, paths: pathsFrom(flags), now };
}
