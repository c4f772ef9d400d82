// An esbuild plugin that gives a hook cheaper ways to the same modules.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const NAMESPACE = 'quick';

/** esbuild would copy a built-in's every property once for each file that imports it. */
function builtIn(name) {
  const named = Object.keys(require(name)).map((key) => `export const ${key} = /* @__PURE__ */ (() => all.${key})();`);
  return [`const all = require('${name}');`, 'export default all;', ...named].join('\n');
}

/**
 * libsql spends half of Node's start-up time finding out which binary to load. Its wrapper is bundled with this
 * machine's answer, and where that binary does not load, the installed package works it out as usual.
 */
function standIns() {
  const target = createRequire(require.resolve('libsql'))('@neon-rs/load').currentTarget();
  return {
    '@neon-rs/load': `export const currentTarget = () => '${target}';`,
    'detect-libc': "export const familySync = () => null, GLIBC = 'glibc', MUSL = 'musl';",
    'node:module': `
      const installed = (name) => require(name);
      function libsql() {
        try { return require('libsql'); } catch { return installed('libsql'); }
      }
      export const createRequire = () => (name) => (name === 'libsql' ? libsql() : installed(name));`,
  };
}

export function quickModules() {
  const contents = standIns();
  return {
    name: 'quick-modules',
    setup(build) {
      build.onResolve({ filter: /^(node:.*|@neon-rs\/load|detect-libc)$/ }, ({ path, namespace }) =>
        namespace === NAMESPACE ? { path, external: true } : { path, namespace: NAMESPACE },
      );
      build.onLoad({ filter: /./, namespace: NAMESPACE }, ({ path }) => ({
        contents: contents[path] ?? builtIn(path),
        resolveDir: '.',
      }));
    },
  };
}
