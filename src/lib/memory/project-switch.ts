// `thrift off` and `thrift on`.
import { switchesOver, updateControls } from '../accounting/controls.js';
import { claimProject, type Project, type ProjectRef } from '../disk/project.js';

export interface Switched {
  /** The folder that the switch covers. Outside git, it may lie above the one that was named. */
  project: string;
  off: boolean;
  /** False if it stood so already. */
  changed: boolean;
}

/** `project` may also be what a memory or the controls record of one. */
export function switchProject(controlPath: string, project: Project, off: boolean, userHome?: string): Switched {
  let before: ProjectRef[] = [];
  updateControls(controlPath, (controls) => {
    before = switchesOver(controls, project, userHome);
    if (!off) controls.projectsOff = controls.projectsOff.filter((entry) => !before.includes(entry));
    else if (before.length === 0) controls.projectsOff.push(claimProject(project));
  });
  const folder = project.gitFolder ? project.path : (before[0]?.path ?? project.path);
  return { project: folder, off, changed: off !== before.length > 0 };
}
