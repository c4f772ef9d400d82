// One small CommonJS bundle for each file in src/lib/hooks/entries. bin/launch.cjs calls its `run`.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { writeWithCodeCache } from '../hook-bundle/code-cache.mjs';
import { quickModules } from '../hook-bundle/quick-modules.mjs';

const HOOKS = path.join('src', 'lib', 'hooks');
const OUTPUT = path.join('dist', 'hooks');

/** The parts of a client, each a file that exports its own name, which a hook never calls. */
const UNUSED_PARTS = {
  'tool-context.whole': ['setup', 'history', 'said'],
  'tool-context': ['setup', 'history', 'said', 'instructions', 'agents'],
  'context-watch': ['setup', 'history', 'said', 'instructions', 'agents'],
  'pre-compact': ['setup', 'history', 'said', 'instructions', 'agents', 'transcript'],
};

function withoutClientParts(parts = ['setup']) {
  const filter = new RegExp(String.raw`clients[\\/][^\\/]+[\\/](${[...parts, 'standing'].join('|')})\.ts$`);
  return {
    name: 'without-client-parts',
    setup: (bundler) =>
      bundler.onLoad({ filter }, (file) => ({ contents: `export const ${path.parse(file.path).name} = undefined;` })),
  };
}

/** Only a tool call is matched against globs, and the matcher is a tenth of the prompt hook's bundle. */
const withoutGlobMatcher = {
  name: 'without-glob-matcher',
  setup: (bundler) =>
    bundler.onLoad({ filter: /picomatch[\\/]index\.js$/ }, () => ({ contents: 'export default undefined;' })),
};

const GATED = { name: 'tool-context', whole: 'tool-context.whole' };
const GATE = `
  import { runGated } from './gated.js';
  const whole = () => require('./${GATED.whole}.cjs');
  export const run = (args) => runGated(args, (stdin) => whole().run(args, stdin));`;

const entryOf = (name) => `
  import hook from './entries/${name}.js';
  import { runHook } from './runner.js';
  export const run = (args, stdin) => runHook(hook, args, stdin);`;

async function bundle(name, contents) {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: HOOKS, sourcefile: `${name}.entry.js` },
    write: false,
    bundle: true,
    format: 'cjs',
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    external: [`./${GATED.whole}.cjs`],
    plugins: [
      quickModules(),
      withoutClientParts(UNUSED_PARTS[name]),
      ...(name === 'prompt-context' ? [withoutGlobMatcher] : []),
    ],
    define: { 'import.meta.url': '__moduleUrl' },
    banner: { js: `"use strict";\nconst __moduleUrl = require('node:url').pathToFileURL(__filename).href;` },
    logLevel: 'warning',
  });
  writeWithCodeCache(path.join(OUTPUT, `${name}.cjs`), outputFiles[0].text);
}

export default async function buildHooks() {
  fs.mkdirSync(OUTPUT, { recursive: true });
  const names = fs.readdirSync(path.join(HOOKS, 'entries')).map((file) => path.parse(file).name);
  await Promise.all([
    ...names.map((name) => bundle(name === GATED.name ? GATED.whole : name, entryOf(name))),
    bundle(GATED.name, GATE),
  ]);
}
