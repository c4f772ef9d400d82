import { Flags } from '@oclif/core';
import { requireSwitch } from '../lib/base/values.js';
import { openWorkspace, type Workspace } from '../lib/memory/workspace.js';
import { type PathFlagValues, pathFlags, pathsFrom } from './flags.js';
import { progressReporter } from './progress.js';

export const workspaceFlags = {
  ...pathFlags,
  'file-root': Flags.string({
    summary: 'The project to work in. Default: $THRIFT_FILE_ROOT, else the one around the working folder.',
    helpValue: 'DIR',
    helpGroup: 'FILE',
  }),
  'file-memory': Flags.custom<boolean>({ parse: async (input) => requireSwitch('--file-memory', input) })({
    summary: "Whether to recall from the project's Markdown files too. Default: $THRIFT_FILE_MEMORY, else true.",
    helpValue: 'true|false',
    helpGroup: 'FILE',
  }),
};

export const callerFlags = {
  'agent-id': Flags.string({
    summary: 'The agent: its own memories are in scope, and its limits apply.',
    helpValue: 'ID',
  }),
  'session-id': Flags.string({ summary: 'The session whose memories are in scope.', helpValue: 'ID' }),
};

export const projectFlags = {
  project: Flags.string({
    summary: "Only this project's memories: its folder, or the folder's name.",
    helpValue: 'DIR',
  }),
  'all-projects': Flags.boolean({ summary: "Other projects' memories too.", exclusive: ['project'] }),
};

export const tagsFlag = Flags.custom<string>({ multiple: true, multipleNonGreedy: true, helpValue: 'TAG' });

export const OFF_IN_A_SHELL = 'Thrift is off for this project, so its hooks and MCP tools do nothing. Run "thrift on".';

export function workspaceFrom(flags: PathFlagValues & { 'file-root'?: string; 'file-memory'?: boolean }): Workspace {
  return openWorkspace({
    paths: pathsFrom(flags),
    cwd: process.cwd(),
    env: process.env,
    fileRoot: flags['file-root'],
    fileMemory: flags['file-memory'],
    onProgress: progressReporter('Indexing memories'),
  });
}
