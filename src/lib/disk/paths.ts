import os from 'node:os';
import path from 'node:path';
import type { Environment } from '../base/values.js';

export interface ThriftPaths {
  /** `~/.thrift`, or `THRIFT_HOME`. */
  home: string;
  storePath: string;
  meterPath: string;
  controlPath: string;
}

export type PathOverrides = Partial<Omit<ThriftPaths, 'home'>>;

export function userHome(env: Environment): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || os.homedir();
}

/** An absolute path. `~` is expanded here because no shell does it in `--flag=~/x` or in a client's config. */
export function expandPath(file: string, env: Environment): string {
  return path.resolve(/^~($|[\\/])/.test(file) ? path.join(userHome(env), file.slice(1)) : file);
}

/** A flag beats its variable, which beats the default. */
export function resolvePaths(overrides: PathOverrides, env: Environment): ThriftPaths {
  const home = expandPath(env.THRIFT_HOME || '~/.thrift', env);
  const choose = (given: string | undefined, name: string): string => expandPath(given || path.join(home, name), env);
  return {
    home,
    storePath: choose(overrides.storePath || env.THRIFT_STORE_PATH, 'memories.jsonl'),
    meterPath: choose(overrides.meterPath || env.THRIFT_METER_PATH, 'meter.jsonl'),
    controlPath: choose(overrides.controlPath || env.THRIFT_CONTROL_PATH, 'control.json'),
  };
}

/** Whether `file` is `folder` or lies below it. Resolve links first where they matter. */
export function isInside(folder: string, file: string): boolean {
  if (file.startsWith(folder + path.sep) && folder !== '' && !file.includes('..')) return true;
  const relative = path.relative(folder, file);
  return relative !== '..' && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
}

/** A relative path with forward slashes, as it is shown and stored on every system. */
export function portablePath(folder: string, file: string): string {
  return path.relative(folder, file).split(path.sep).join('/');
}

/** The folder and each of its ancestors, innermost first. */
export function foldersUpFrom(folder: string): string[] {
  const folders = [folder];
  for (let parent = path.dirname(folder); parent !== folders.at(-1); parent = path.dirname(parent))
    folders.push(parent);
  return folders;
}

/** The root, and then each folder below it on the way to `folder`. */
export function foldersDownTo(root: string, folder: string): string[] {
  return [
    root,
    ...foldersUpFrom(folder)
      .filter((one) => one !== root && isInside(root, one))
      .reverse(),
  ];
}
