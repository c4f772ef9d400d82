// `npm start` gives the tour; `npm start -- ARGS` runs `thrift ARGS` in the folder it was typed in.
import { createRequire } from 'node:module';
import { ensureBuilt } from './ready.mjs';

ensureBuilt();

const args = process.argv.slice(2);
if (args.length === 0) {
  await import('./tour.mjs');
} else {
  process.chdir(process.env.INIT_CWD ?? '.');
  createRequire(import.meta.url)('../launch.cjs')(args);
}
