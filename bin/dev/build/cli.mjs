import fs from 'node:fs';
import { resolve } from 'node:path';
import { Plugin, settings } from '@oclif/core';
import { build } from 'esbuild';

/** Bundling halves the start-up of oclif and of the MCP server. Packages that no quick command needs stay in node_modules. */
const BUNDLED = [
  '@modelcontextprotocol/sdk',
  '@oclif/core',
  'cli-table3',
  'ignore',
  'jsonc-parser',
  'picomatch',
  'porter2',
  'zod',
];
const isBundled = (path) => BUNDLED.some((name) => path === name || path.startsWith(`${name}/`));

/** Decided by importer, because a bundled package may need another version of one of our dependencies. */
const bundleOnlyQuickPackages = {
  name: 'bundle-only-quick-packages',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^.]/ }, ({ path, importer, kind }) => {
      if (kind === 'entry-point') return undefined;
      const isOurs = importer.startsWith(resolve('src'));
      return (isOurs && !isBundled(path)) || path === 'typescript' ? { external: true } : undefined;
    });
  },
};

async function bundle() {
  await build({
    entryPoints: [
      'src/cli.ts',
      'src/cli/help.ts',
      'src/cli/suggest.ts',
      'src/index.ts',
      'src/lib/conversations/worker.ts',
      'src/lib/panel/bill/worker.ts',
      'src/commands/**/*.ts',
    ],
    outdir: 'dist',
    outbase: 'src',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    // Less to parse at each start. Names stay, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    plugins: [bundleOnlyQuickPackages],
    // The CommonJS packages in the bundle call require() and read __dirname.
    banner: {
      js: [
        "import { createRequire as __createRequire } from 'node:module';",
        "import { fileURLToPath as __fileURLToPath } from 'node:url';",
        'const require = __createRequire(import.meta.url);',
        "const __dirname = __fileURLToPath(new URL('.', import.meta.url));",
      ].join('\n'),
    },
    logLevel: 'warning',
  });
}

/** With a manifest, oclif loads only the command that was asked for. */
async function writeManifest() {
  fs.rmSync('oclif.manifest.json', { force: true });
  settings.enableAutoTranspile = false;
  const plugin = new Plugin({ root: process.cwd(), type: 'core', ignoreManifest: true, errorOnManifestCreate: true });
  await plugin.load();
  fs.writeFileSync('oclif.manifest.json', JSON.stringify(plugin.manifest));
}

export default async function buildCli() {
  await bundle();
  await writeManifest();
}
