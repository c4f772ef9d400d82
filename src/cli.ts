import fs from 'node:fs';
import path from 'node:path';
import { execute, type Interfaces, settings } from '@oclif/core';
import { errorCode } from './lib/base/errors.js';
import { packageRoot } from './lib/base/package.js';

/** The plugins serve only help, completion and unknown commands, so one of our own starts sooner without them. */
function manifestFor(root: string, [command = '']: readonly string[]): Interfaces.PJSON {
  const manifest = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8')) as Interfaces.PJSON;
  const isOurs = fs.existsSync(path.join(root, 'dist', 'commands', `${command}.js`));
  return isOurs ? { ...manifest, oclif: { ...manifest.oclif, plugins: undefined } } : manifest;
}

export async function main(args: string[]): Promise<void> {
  // Otherwise NODE_ENV=development or test makes oclif look for TypeScript sources.
  settings.enableAutoTranspile = false;
  process.stdout.on('error', (error) => {
    if (errorCode(error) !== 'EPIPE') throw error;
  });
  const root = packageRoot();
  await execute({ args, loadOptions: { root, pjson: manifestFor(root, args) } });
}
