// Compiling a bundle takes longer than most of a hook's work, so V8's bytecode is saved beside it.
import fs from 'node:fs';
import v8 from 'node:v8';
import vm from 'node:vm';

/** Becomes the whole of the .cjs file. Under another Node there is no cache of this name, and V8 compiles the source. */
function load() {
  const { readFileSync } = require('node:fs');
  const filename = `${__filename}.source`;
  let cachedData;
  try {
    cachedData = readFileSync(`${__filename}.${process.version}-${process.arch}.cache`);
  } catch {}
  const script = new (require('node:vm').Script)(readFileSync(filename, 'utf8'), { filename, cachedData });
  script.runInThisContext()(module, exports, require, __filename);
}

/** With every function compiled, not only those that loading calls. */
function bytecodeOf(source, filename) {
  v8.setFlagsFromString('--no-lazy');
  const script = new vm.Script(source, { filename });
  // V8 refuses a cache that was made under other flags.
  v8.setFlagsFromString('--lazy');
  return script.createCachedData();
}

/** Writes CommonJS `code` as a module that starts from its bytecode. */
export function writeWithCodeCache(file, code) {
  const source = `(function (module, exports, require, __filename) {${code}\n})`;
  fs.writeFileSync(file, `(${load})();\n`);
  fs.writeFileSync(`${file}.source`, source);
  fs.writeFileSync(`${file}.${process.version}-${process.arch}.cache`, bytecodeOf(source, file));
}
