// Runs every step in ./build, each of which writes its own part of dist/.
import fs from 'node:fs';
import path from 'node:path';
import { root } from './ready.mjs';

process.chdir(root);
fs.rmSync('dist', { recursive: true, force: true });
fs.mkdirSync('dist');

const steps = fs.readdirSync(new URL('build', import.meta.url));
await Promise.all(steps.map(async (step) => (await import(`./build/${step}`)).default()));
fs.writeFileSync(path.join('dist', '.built'), '');
