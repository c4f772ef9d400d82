// One small CommonJS bundle for each file in src/lib/hooks/entries. bin/launch.cjs calls its `run`.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { writeWithCodeCache } from '../hook-bundle/code-cache.mjs';
import { quickModules } from '../hook-bundle/quick-modules.mjs';

const HOOKS = path.join('src', 'lib', 'hooks');
const OUTPUT = path.join('dist', 'hooks');

async function bundle(name) {
  const contents = [
    `import hook from './entries/${name}.js';`,
    "import { runHook } from './runner.js';",
    'export const run = (args) => runHook(hook, args);',
  ].join('\n');
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: HOOKS, sourcefile: `${name}.entry.js` },
    write: false,
    bundle: true,
    format: 'cjs',
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    plugins: [quickModules()],
    define: { 'import.meta.url': '__moduleUrl' },
    banner: { js: `"use strict";\nconst __moduleUrl = require('node:url').pathToFileURL(__filename).href;` },
    logLevel: 'warning',
  });
  writeWithCodeCache(path.join(OUTPUT, `${name}.cjs`), outputFiles[0].text);
}

export default async function buildHooks() {
  fs.mkdirSync(OUTPUT, { recursive: true });
  await Promise.all(fs.readdirSync(path.join(HOOKS, 'entries')).map((file) => bundle(path.parse(file).name)));
}
