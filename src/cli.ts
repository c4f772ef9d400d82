import { execute, settings } from '@oclif/core';
import { errorCode } from './lib/base/errors.js';
import { packageRoot } from './lib/base/package.js';

export async function main(args: string[]): Promise<void> {
  // Otherwise NODE_ENV=development or test makes oclif look for TypeScript sources.
  settings.enableAutoTranspile = false;
  process.stdout.on('error', (error) => {
    if (errorCode(error) !== 'EPIPE') throw error;
  });
  await execute({ args, loadOptions: { root: packageRoot() } });
}
