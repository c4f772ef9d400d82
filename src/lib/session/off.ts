import { isSwitchedOff } from '../accounting/controls.js';
import { realPath } from '../disk/files.js';
import { expandPath, userHome } from '../disk/paths.js';
import { findProject, type Project } from '../disk/project.js';
import type { HookCall } from './call.js';

/** Whether `thrift off` holds for the project that the call would work in. */
export function isHookOff({ paths, env, flags, input }: HookCall): boolean {
  const namedRoot = flags.text('file-root') || env.THRIFT_FILE_ROOT;
  const project = (): Project => findProject(namedRoot ? expandPath(namedRoot, env) : input.launchFolder);
  return isSwitchedOff(paths.controlPath, project, realPath(userHome(env)));
}
