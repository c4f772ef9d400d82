// The cases file that slim starts. It is slim's to remove only for as long as nobody has changed it.
import path from 'node:path';
import { hashText } from '../text/fingerprint.js';
import { SLIM_FOLDERS } from '../topics/record.js';
import { unlessUnreadable } from '../topics/slimmed.js';
import type { Project } from './project.js';

export const casesPath = (folder: string): string => path.posix.join(folder, SLIM_FOLDERS.shared, 'cases.yaml');

/** The key also names the slimmed file, since several may share a folder. */
function withHeading(folder: string, source: string, cases: string): string {
  const key = hashText(`${path.posix.relative(folder, source)}\n${cases.trim()}`);
  return `# Cases for thrift check, begun by thrift slim (${key}). Change them, and add your own.\n${cases}`;
}

/** @returns false if the folder has cases already. Those are the team's. */
export function writeFirstCases(project: Project, folder: string, source: string, cases: string): boolean {
  const file = casesPath(folder);
  if (project.read(file) || project.read(file.replace(/yaml$/, 'yml'))) return false;
  project.write(file, withHeading(folder, source, cases));
  return true;
}

export function removeFirstCases(project: Project, folder: string, source: string): void {
  const file = casesPath(folder);
  const text = unlessUnreadable(() => project.read(file))?.text;
  if (text && text === withHeading(folder, source, text.slice(text.indexOf('\n') + 1))) project.remove(file);
}
