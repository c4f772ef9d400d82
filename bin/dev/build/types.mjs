import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';

export default async function buildTypes() {
  const tsc = path.join('node_modules', 'typescript', 'bin', 'tsc');
  const options = [
    '--ignoreConfig',
    '--noCheck',
    '--stripInternal',
    '--declaration',
    '--emitDeclarationOnly',
    '--module',
    'nodenext',
  ];
  await promisify(execFile)(process.execPath, [
    tsc,
    ...options,
    '--rootDir',
    'src',
    '--outDir',
    'dist/types',
    'src/index.ts',
  ]);
}
