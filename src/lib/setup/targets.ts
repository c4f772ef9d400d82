// Where each client keeps the user's own settings. The wiring names this machine's paths, so none goes in a project.
import path from 'node:path';
import type { Environment } from '../base/values.js';
import { statOrNothing } from '../disk/files.js';
import { expandPath, userHome } from '../disk/paths.js';
import type { SetupClient } from './wiring.js';

export interface Target {
  name: string;
  program: string;
  folder: string;
  hooksFile?: string;
  serverFile: string;
  /** What the user must still do once hooks are written. */
  afterwards?: string;
}

export function targetOf(client: SetupClient, env: Environment): Target {
  const home = userHome(env);
  const chosen = (variable: string, fallback: string): string => expandPath(env[variable] || fallback, env);
  switch (client) {
    case 'claude-code': {
      const folder = chosen('CLAUDE_CONFIG_DIR', path.join(home, '.claude'));
      const serverFile = path.join(chosen('CLAUDE_CONFIG_DIR', home), '.claude.json');
      return {
        name: 'Claude Code',
        program: 'claude',
        folder,
        hooksFile: path.join(folder, 'settings.json'),
        serverFile,
      };
    }
    case 'codex': {
      const folder = chosen('CODEX_HOME', path.join(home, '.codex'));
      return {
        name: 'Codex',
        program: 'codex',
        folder,
        hooksFile: path.join(folder, 'hooks.json'),
        serverFile: path.join(folder, 'config.toml'),
        afterwards: 'Codex skips new or changed hooks until you trust them: start it and run /hooks.',
      };
    }
    case 'gemini': {
      const folder = path.join(chosen('GEMINI_CLI_HOME', home), '.gemini');
      const file = path.join(folder, 'settings.json');
      return { name: 'Gemini CLI', program: 'gemini', folder, hooksFile: file, serverFile: file };
    }
    case 'cursor': {
      const folder = path.join(home, '.cursor');
      return { name: 'Cursor', program: 'cursor', folder, serverFile: path.join(folder, 'mcp.json') };
    }
  }
}

export function isOnPath(program: string, env: Environment): boolean {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  const folders = (env.PATH ?? '').split(path.delimiter).filter(Boolean);
  return folders.some((folder) =>
    endings.some((ending) => statOrNothing(path.join(folder, program + ending))?.isFile()),
  );
}

export function isInstalled({ folder, serverFile, program }: Target, env: Environment): boolean {
  return [folder, serverFile].some(statOrNothing) || isOnPath(program, env);
}
