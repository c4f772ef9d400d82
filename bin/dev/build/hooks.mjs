// One small CommonJS bundle for each file in src/lib/hooks/entries. bin/launch.cjs calls its `run`.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';

const HOOKS = path.join('src', 'lib', 'hooks');

/** Otherwise each module that imports one of these copies all its exports, at every start of a hook. */
const shareBuiltins = {
  name: 'share-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:(fs|os|path)$/ }, ({ path: name, kind }) =>
      kind === 'import-statement' ? { path: name, namespace: 'builtin' } : undefined,
    );
    bundler.onLoad({ filter: /^/, namespace: 'builtin' }, async ({ path: name }) => {
      const keys = Object.keys(await import(name)).filter((key) => key !== 'default');
      const named = keys.map((key) => `export const ${key} = /* @__PURE__ */ Reflect.get(builtin, '${key}');`);
      return { contents: [`const builtin = require('${name}');`, 'export default builtin;', ...named].join('\n') };
    });
  },
};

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
    plugins: [shareBuiltins],
    define: { 'import.meta.url': '__moduleUrl' },
    banner: { js: `"use strict";\nconst __moduleUrl = require('node:url').pathToFileURL(__filename).href;` },
    logLevel: 'warning',
  });
}

export default async function buildHooks() {
  await Promise.all(fs.readdirSync(path.join(HOOKS, 'entries')).map((file) => bundle(path.parse(file).name)));
}
