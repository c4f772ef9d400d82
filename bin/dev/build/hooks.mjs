// One small CommonJS bundle for each file in src/lib/hooks/entries. bin/launch.cjs calls its `run`.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';

const HOOKS = path.join('src', 'lib', 'hooks');

function bundle(name) {
  const contents = [
    `import hook from './entries/${name}.js';`,
    "import { runHook } from './runner.js';",
    'export const run = (args) => runHook(hook, args);',
  ].join('\n');
  return build({
    stdin: { contents, resolveDir: HOOKS, sourcefile: `${name}.entry.js` },
    outfile: path.join('dist', 'hooks', `${name}.cjs`),
    bundle: true,
    format: 'cjs',
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    external: ['libsql'],
    define: { 'import.meta.url': '__moduleUrl' },
    banner: { js: `"use strict";\nconst __moduleUrl = require('node:url').pathToFileURL(__filename).href;` },
    logLevel: 'warning',
  });
}

export default async function buildHooks() {
  await Promise.all(fs.readdirSync(path.join(HOOKS, 'entries')).map((file) => bundle(path.parse(file).name)));
}
